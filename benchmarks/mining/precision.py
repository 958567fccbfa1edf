"""The precision of mining runs, from labelled pairs of phrases.

    python benchmarks/mining/precision.py pool LABELS.tsv RUN:TOP...    add the unlabelled pairs, shuffled
    python benchmarks/mining/precision.py score LABELS.tsv RUN:TOP...

Fill in the column `paraphrase` with yes or no. The pool does not say which run gave a pair, or at what rank.
"""

import csv
import random
import sys
from itertools import islice
from pathlib import Path

from labels import Pair, counted_pairs, read_labels

from semsim.mining.entity_types import NUMERIC_TYPES


def pool(path: Path, tops: dict[str, list[Pair]]) -> None:
    pairs = sorted({pair for top in tops.values() for pair in top} - read_labels(path).keys())
    random.Random(0).shuffle(pairs)
    header = [] if path.exists() else [("first", "second", "paraphrase")]
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([*header, *((*pair, "") for pair in pairs)])
    print(f"{len(pairs)} pairs to label in {path}")


def score(path: Path, tops: dict[str, list[Pair]]) -> None:
    labels = read_labels(path)

    def share(pairs: list[Pair]) -> str:
        verdicts = [labels[pair] for pair in pairs if pair in labels]
        return f"{sum(verdicts)}/{len(verdicts)} = {sum(verdicts) / len(verdicts):.0%}" if verdicts else "-"

    print("run", "all", "between names", "with a number or date", "unlabelled", sep="\t")
    for name, top in tops.items():
        names = [pair for pair in top if NUMERIC_TYPES.isdisjoint(pair[0].lstrip("*").split())]
        numbers = [pair for pair in top if pair not in names]
        print(name, share(top), share(names), share(numbers), sum(pair not in labels for pair in top), sep="\t")


if __name__ == "__main__":
    action, labels_file, *runs = sys.argv[1:]
    parts = {run: run.rpartition(":") for run in runs}
    found = {run: list(islice(counted_pairs(Path(folder)), int(top))) for run, (folder, _, top) in parts.items()}
    {"pool": pool, "score": score}[action](Path(labels_file), found)
