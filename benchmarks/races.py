"""Races semsim against gensim and fastText: whole processes, on the same tokens, settings and threads.

The peers get the tokens ready-made, with the lines shuffled. semsim starts with an empty cache, and from the raw
files, except where only some of their lines are used.
"""

import json
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from halves import write_half
from processes import measure

from semsim.cache import digest, file_digest

THESIS = {"objective": "skipgram", "loss": "negative", "sample": 1e-3, "min_count": 5, "threads": 2}
THESIS |= {"dim": 300, "window": 10, "negative": 10, "epochs": 1}
SMALL = THESIS | {"dim": 100, "window": 5, "negative": 5, "epochs": 5}
CBOW, HIERARCHICAL = {"objective": "cbow"}, {"loss": "hierarchical"}
OWN_SETTINGS = {"min_count": 5, "threads": 2}
PEERS = "gensim", "fasttext"
ENCODE = """
import sys
from semsim.context import Context
from semsim.embeddings.vocabulary import count_vocabulary
from semsim.runner import build_job
context = Context()
count_vocabulary(build_job("word2vec", sys.argv[1], {}, context.registry).prepare_corpus(context), 5)
"""
# In a process of its own, because a child's peak memory starts at its parent's.
SHUFFLE = """
import random, sys
lines = [line for line in open(sys.argv[1], "rb") if line.strip()]
random.Random(0).shuffle(lines)
open(sys.argv[1], "wb").writelines(lines[:: int(sys.argv[2])])
"""
SCORES = "total", "semantic", "section_mean", "spearman"
SOURCES = "src/**/*.py", "plugins/semsim_builtin/**/*.py", "recipes/*.yaml"
CODE = digest([file_digest(path) for pattern in SOURCES for path in sorted(Path(__file__).parents[1].glob(pattern))])


class Corpus(NamedTuple):
    text: str
    analogies: str
    pairs: str
    every: int = 1
    """Only one line in so many is used."""


CORPORA = {
    "cs": Corpus("cs/general", "cs/analogy/czech_emb_corpus_no_phrase.txt", "cs/similarity/wordsim353-cs.tsv"),
    "en": Corpus("en/wiki", "en/eval/questions-words.txt", "en/eval/EN-WS-353-ALL.txt"),
}
CORPORA["cs-1m"] = CORPORA["cs"]._replace(every=14)


class Entrant(NamedTuple):
    name: str
    """A function in peers.py, a recipe, or `encode`."""
    settings: dict

    @property
    def is_peer(self):
        return self.name.startswith(PEERS)


def beside_gensim(settings):
    return Entrant("gensim", settings), Entrant("word2vec", settings)


RACES = {
    "skipgram": beside_gensim(THESIS),
    "subwords": (Entrant("fasttext", THESIS), Entrant("wordgramprojected", THESIS)),
    "skipgram-small": beside_gensim(SMALL),
    "cbow": beside_gensim(THESIS | CBOW),
    "cbow-small": beside_gensim(SMALL | CBOW),
    "hierarchical": beside_gensim(THESIS | HIERARCHICAL),
    "hierarchical-small": beside_gensim(SMALL | HIERARCHICAL),
    "threads": (Entrant("word2vec", THESIS | {"threads": 1}), Entrant("word2vec", THESIS)),
    "encoding": (Entrant("gensim-vocabulary", THESIS), Entrant("encode", {})),
    "best": (Entrant("fasttext-defaults", OWN_SETTINGS), Entrant("best", OWN_SETTINGS)),
}


class Track:
    """Runs entrants on one corpus. Each run is logged in `work`, so an interrupted benchmark goes on."""

    def __init__(self, language, data, work):
        self.language, self.work = language, work
        *paths, self.every = CORPORA[language]
        self.text, self.analogies, self.pairs = (data / path for path in paths)
        self.log = work / "runs.jsonl"
        self.log.touch()

    def runs(self, entrant):
        logged = map(json.loads, self.log.read_text().splitlines())
        current = (run for run in logged if entrant.is_peer or run["code"] == CODE)
        return [run for run in current if [run["corpus"], *run["entrant"]] == [self.language, *entrant]]

    def run(self, entrant):
        model = self.work / ("model.bin" if entrant.is_peer else "run")
        cost = measure(*self._command(entrant, model), folder=self.work)
        run = {"corpus": self.language, "entrant": entrant, "code": CODE, "ended": time.strftime("%F %T")}
        run |= cost._asdict()
        if entrant not in RACES["encoding"]:
            tests = {"all": (self.analogies, self.pairs)}
            if entrant in RACES["best"]:
                halves = (write_half(self.analogies, self.pairs, half, self.work) for half in (0, 1))
                tests |= zip(("first_half", "second_half"), halves, strict=True)
            run |= zip(tests, scores(model, tests.values()), strict=True)
            model.unlink() if entrant.is_peer else shutil.rmtree(model)
        with self.log.open("a") as log:
            print(json.dumps(run), file=log)

    def _command(self, entrant, model):
        if entrant.is_peer:
            peers = Path(__file__).with_name("peers.py")
            return peers, entrant.name, self._peer_tokens(), model, json.dumps(entrant.settings)
        text = self.text if self.every == 1 else self._peer_tokens()
        if entrant.name == "encode":
            return "-c", ENCODE, text
        settings = [
            f"--set={'model' if key == 'dim' else 'training'}.{key}={to}" for key, to in entrant.settings.items()
        ]
        settings.append(f"--set=language={self.language[:2]}")
        return "-m", "semsim", "run", entrant.name, f"--corpus={text}", f"--out={model}", "--overwrite", *settings

    def _peer_tokens(self):
        path = self.work / f"{self.language}.txt"
        if not path.exists():
            measure("-m", "semsim", "prepare", self.text, "--out=tokens.txt", folder=self.work)
            measure("-c", SHUFFLE, "tokens.txt", self.every, folder=self.work)
            (self.work / "tokens.txt").rename(path)
        return path


def scores(model, test_sets):
    """For each pair of an analogy and a similarity file, the SCORES on the words of the vocabulary."""
    tests = [test for files in test_sets for test in (f"--analogy={files[0]}", f"--similarity={files[1]}")]
    found = json.loads(measure("-m", "semsim", "eval", model, *tests, "--unknown=skip", "--json").output)
    both = zip(found["analogy"], found["similarity"], strict=True)
    return [{key: (analogy | similarity)[key] for key in SCORES} for analogy, similarity in both]
