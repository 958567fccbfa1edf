"""Measures what float16, int8, a smaller vocabulary and fastText's hashing cost a model with n-grams.

python benchmarks/shrinking.py MODEL ANALOGIES WORD_PAIRS
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import semsim

VARIANTS = [
    ("float32", None, True),
    ("float16", None, True),
    ("int8", None, True),
    ("int8", None, False),
    ("int8", 50_000, False),
    ("int8", 20_000, False),
]
BUCKETS = (None, 500_000)


def report_precision(model: semsim.Model, analogies: Path, pairs: Path, scratch: Path) -> None:
    print("| precision | words | pieces | MB | analogies right | questions seen | Spearman | pairs seen |")
    print("|---" * 8 + "|")
    for precision, words, pieces in VARIANTS:
        model.smaller(words, pieces=pieces).save(scratch, precision=precision)
        small = semsim.load(scratch)
        scores = small.evaluate(analogy=analogies, similarity=pairs)
        (analogy,), (similarity,) = scores["analogy"], scores["similarity"]
        print(
            f"| {precision} | {len(small):,} | {'yes' if pieces else 'no'} | {scratch.stat().st_size / 1e6:.0f}"
            f" | {analogy['total']:.2%} | {analogy['seen']:,} | {similarity['spearman']:.4f} | {similarity['seen']} |"
        )


def report_hashing(model: semsim.Model, analogies: Path, scratch: Path) -> None:
    words = {model.spelling(word) for word in analogies.read_text(encoding="utf-8").split()}
    unseen = [word for word in words if word in model and not model.has_index_for(word)]
    print(f"\n| buckets | MB | mean cosine of {len(unseen)} unseen words | above 0.999 | lowest |\n" + "|---" * 5 + "|")
    for buckets in BUCKETS:
        model.export(scratch, "fasttext", overwrite=True, buckets=buckets)
        hashed = semsim.load(scratch, limit=1)
        cosines = np.array([model.similarity(word, hashed[word]) for word in unseen])
        print(
            f"| {len(hashed.composer.buckets):,} | {scratch.stat().st_size / 1e6:,.0f} | {cosines.mean():.3f}"
            f" | {(cosines > 0.999).mean():.0%} | {cosines.min():.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "analogies", "pairs"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    model = semsim.load(arguments.model)
    with tempfile.TemporaryDirectory() as folder:
        report_precision(model, arguments.analogies, arguments.pairs, Path(folder, "model"))
        report_hashing(model, arguments.analogies, Path(folder, "model"))


if __name__ == "__main__":
    main()
