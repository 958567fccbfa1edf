"""Scores the search for paraphrases in news: finding.py RUN NEWS PLANTED

Recall is that of the PLANTED paraphrases, whose halves go before and after the NEWS. Precision is that of a sample of
the news's own pairs, beside as many pairs picked by cosine alone. Sampled pairs without a label are printed.
"""

import sys
from hashlib import sha256
from itertools import chain
from pathlib import Path

import numpy as np

from semsim.sentence_pairs import PairClassifier
from semsim.sentence_pairs.articles import Sentences
from semsim.sentence_pairs.candidates import Bags, candidates
from semsim.sentence_pairs.files import PairFormat
from semsim.sentence_pairs.finding import Search
from semsim.textfiles import TextFile

SAMPLE = 100
LABELS = Path(__file__).with_name("labels.tsv")
"""Model-labelled. The sentences are the publishers', so a digest stands for each pair."""


def digest(pair):
    return sha256("\n".join(pair).encode()).hexdigest()[:10]


def report_precision(name, pairs, labels):
    sample = sorted(pairs, key=digest)[-SAMPLE:]
    verdicts = [labels.get(digest(pair)) for pair in sample]
    print(f"{name}: {len(pairs):,} pairs; of a sample, {verdicts.count('yes')} right and {verdicts.count('no')} wrong")
    return {pair for pair, verdict in zip(sample, verdicts, strict=True) if verdict is None}


def main(run, news, planted_file):
    classifier = PairClassifier.open(run)
    search = Search.of(news, {}, classifier.registry)
    planted = [pair for pair in PairFormat().read(Path(planted_file), labelled=True) if pair.label]
    lines = chain((pair.first for pair in planted), TextFile(Path(news)).lines(), (pair.second for pair in planted))
    sentences = Sentences.of(("", line) for line in lines)
    bags = Bags.of(sentences, classifier.measurer.lexicon, search.min_words)
    pairs, cosines = candidates(sentences, bags, search)
    texts = [(sentences[one], sentences[other]) for one, other in pairs.tolist()]
    probabilities = classifier.probabilities(texts)
    is_kept = probabilities >= search.threshold

    first, second = sentences.article[pairs].T
    news_end = len(sentences.names) - len(planted)
    is_planted, is_news = second - first == news_end, (first >= len(planted)) & (second < news_end)
    print(f"{len(sentences):,} sentences, {len(pairs):,} candidates")
    for name, found in (("candidates", is_planted), ("kept", is_planted & is_kept)):
        print(f"{name}: {len(set(first[found]))} of {len(planted)} planted paraphrases")

    labels = dict(line.split("\t") for line in LABELS.read_text().splitlines()[1:])
    kept = np.flatnonzero(is_news & is_kept)
    closest = np.argsort(-cosines * is_news, kind="stable")[: len(kept)]
    unlabelled = set()
    for name, chosen in (("classifier", kept), ("cosine", closest)):
        unlabelled |= report_precision(name, [texts[at] for at in chosen], labels)
    for pair in sorted(unlabelled, key=digest):
        print(digest(pair), *pair, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
