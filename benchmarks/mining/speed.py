"""The time and memory of mining en/tagged, and a corpus that is COPIES times its size.

    python benchmarks/mining/speed.py DATA [COPIES] [RECIPE]...

Each copy has names of its own, so that its couples are new ones. All runs have `min_count` 1 but the first.
"""

import gzip
import json
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import processes

RUNS = {
    "thesis": ["paraphrases-thesis"],
    "thesis-1": ["paraphrases-thesis", "--set", "miner.thesis.min_count=1"],
    "ranked": ["paraphrases"],
}
VECTOR_STAGES = ("encode", "vocabulary", "train", "assemble")
NAME = re.compile(rb"^([^\t\n]+)\t([^\t\n]+)(?=\t[^\t\n]+\tB-(?:PERSON|ORG|GPE|NORP|LOC)$)", re.MULTILINE)


def enlarge(corpus: Path, copies: int, folder: Path) -> Path:
    folder.mkdir()
    for path in corpus.iterdir():
        marked = NAME.sub(b"\\1\0\t\\2\0", gzip.decompress(path.read_bytes()))
        for copy in range(copies):
            (folder / f"{copy}-{path.stem}").write_bytes(marked.replace(b"\0", b"%d" % copy))
    return folder


def measure(name: str, corpus: Path, out: Path) -> None:
    cost = processes.measure("-m", "semsim", "run", *RUNS[name], "--corpus", corpus, "--out", out, "--overwrite")
    wall, results = cost.seconds, json.loads((out / "results.json").read_text(encoding="utf-8"))
    tokens, seconds = results["mining"]["tokens"], results["seconds"]
    vectors = sum(seconds.get(stage, 0) for stage in VECTOR_STAGES)
    print(
        f"{name}: {tokens:,} tokens, {results['mining']['couples']:,} couples, {results['mining']['links']:,} links; "
        f"{wall - vectors:.1f} s and {vectors:.1f} s for vectors, {tokens / wall / 1e6:.2f}M tokens/s, "
        f"{cost.cpu_seconds:.1f} s of CPU, {cost.megabytes / 1024:.2f} GB",
        {stage: round(time, 1) for stage, time in seconds.items()},
        flush=True,
    )


if __name__ == "__main__":
    corpus, copies = Path(sys.argv[1], "en/tagged"), int(sys.argv[2]) if len(sys.argv) > 2 else 1
    with tempfile.TemporaryDirectory() as scratch:
        corpus = enlarge(corpus, copies, Path(scratch, "corpus")) if copies > 1 else corpus
        for name in sys.argv[3:] or RUNS:
            measure(name, corpus, Path(scratch, "run"))
