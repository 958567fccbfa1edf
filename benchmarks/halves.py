"""Splits test sets by word pair: settings are chosen on the first half, and the second is held out."""

import hashlib


def half_of(*pair):
    return hashlib.sha256(" ".join(sorted(pair)).lower().encode()).digest()[0] % 2


def analogy_half(lines, half):
    """A question whose two pairs fall in different halves is in neither."""
    for line in lines:
        words = line.split()
        if line.startswith(":") or (len(words) == 4 and half_of(*words[:2]) == half_of(*words[2:]) == half):
            yield line


def similarity_half(lines, half):
    return (line for line in lines if half_of(*line.split("\t")[:2]) == half)


def write_half(analogies, pairs, half, folder):
    """The paths of the two files."""
    paths = folder / f"half{half}-{analogies.name}", folder / f"half{half}-{pairs.name}"
    for source, path, choose in zip((analogies, pairs), paths, (analogy_half, similarity_half), strict=True):
        path.write_text("\n".join(choose(source.read_text("utf-8-sig").splitlines(), half)) + "\n", "utf-8")
    return paths
