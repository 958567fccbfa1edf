"""Fits the weights of the miner `ranked` to labels-development.tsv, and prints them for scoring.py.

python benchmarks/mining/weights.py DATA    needs scikit-learn
"""

import gzip
import sys
import tempfile
from pathlib import Path

import attrs
import numpy as np
from labels import ordered, read_labels
from sklearn.linear_model import LogisticRegression

import semsim
from semsim.mining.protocols import Miner
from semsim_builtin.miners.ranked import scoring, steps
from semsim_builtin.miners.ranked.grouping import typicality

# The development view: the first half of each of these files.
ENGLISH = {"en/tagged/allsides_first4m.tsv": 2_079_999, "en/tagged/reuters21578.tsv": 1_399_999}
CZECH = {
    "cs/general/gov_press_conferences_2020.txt": 2_001,
    "cs/general/pirati_news.txt": 13_881,
    "cs/general/psp_steno_2025.txt": 16_326,
    "cs/extra/wmt08_18_news.txt": 15_572,
}


def without_types(pair: tuple[str, str]) -> tuple[str, str]:
    return ordered(*(phrase[0] * (phrase[0] == "*") + " ".join(phrase.lower().split()[1:-1]) for phrase in pair))


LABELS = {
    without_types(pair): verdict
    for pair, verdict in read_labels(Path(__file__).with_name("labels-development.tsv")).items()
}
examples: dict[object, tuple[dict[str, float], bool]] = {}


@attrs.frozen
class Collector(Miner):
    """Keeps the measures of the most typical labelled candidate of each pair of keywords."""

    joins_adjacent = False

    def mine(self, material):
        _, candidates, measures = steps.measured(material, {"threads": 1})
        for at, each in sorted(enumerate(candidates), key=lambda numbered: typicality(numbered[1])):
            pair = without_types((each.first.example.phrase(), each.second.example.phrase(inverse=each.inverse)))
            if pair in LABELS:
                key = material.language.code, each.keywords, each.is_substitution, bool(each.shared)
                examples[key] = {name: figures[at] for name, figures in measures.items()}, LABELS[pair]
        return []

    @staticmethod
    @semsim.hookimpl
    def semsim_miners():
        return [semsim.Component("collector", Collector)]


def collect(data: Path, files: dict[str, int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in files.items():
            with gzip.open(data / f"{name}.gz") as file:
                Path(folder, Path(name).name).write_bytes(b"".join(file.readlines()[:lines]))
        semsim.run("paraphrases", corpus=folder, overrides={"miner": "collector"}, plugins=[Collector()])


def fit(names: list[str], applies: str) -> dict[str, float]:
    rows = [(measures, verdict) for measures, verdict in examples.values() if measures[applies] > 0]
    figures = np.array([[measures[name] for name in names] for measures, _ in rows])
    mean, spread = figures.mean(0), figures.std(0)
    model = LogisticRegression(C=0.2).fit((figures - mean) / spread, [verdict for _, verdict in rows])
    weights = model.coef_[0] / spread
    print(f"# {len(rows)} labelled pairs")
    fitted = zip(["bias", *names], [model.intercept_[0] - weights @ mean, *weights], strict=True)
    return {name: round(float(weight), 2) for name, weight in fitted}


if __name__ == "__main__":
    for files in (ENGLISH, CZECH):
        collect(Path(sys.argv[1]), files)
    print("SUBSTITUTION =", fit([name for name in scoring.SUBSTITUTION if name != "bias"], "substitution"))
    print("REWORDING =", fit([name for name in scoring.REWORDING if name != "bias"], "shared"))
