"""Parses the short sentences of en/tagged with spaCy, and writes them as CoNLL-U.

    python benchmarks/mining/parse.py DATA OUT.conllu TOKENS

The words, lemmas, tags and entities are kept, so only the parser runs. Reuters comes first, and then AllSides.
"""

import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import spacy
from spacy.tokens import Doc

from semsim.textfiles import TextFile

FILES = ("reuters21578.tsv.gz", "allsides_first4m.tsv.gz")
LENGTHS = range(5, 33)


def short_sentences(data: Path, tokens: int) -> Iterator[list[list[str]]]:
    for name in FILES:
        for is_sentence, lines in groupby(TextFile(data / "en/tagged" / name).lines(), bool):
            rows = [line.split("\t") for line in lines]
            if is_sentence and len(rows) in LENGTHS:
                tokens -= len(rows)
                if tokens < 0:
                    return
                yield rows


def parse(data: Path, out: Path, tokens: int) -> None:
    pipeline = spacy.load("en_core_web_sm", exclude=["tagger", "senter", "attribute_ruler", "lemmatizer", "ner"])
    unparsed = (
        (Doc(pipeline.vocab, [row[0] for row in rows], sent_starts=[True] + [False] * (len(rows) - 1)), rows)
        for rows in short_sentences(data, tokens)
    )
    with out.open("w", encoding="utf-8") as file:
        for sentence, rows in pipeline.pipe(unparsed, as_tuples=True, batch_size=128):
            for word, (form, lemma, tag, entity) in zip(sentence, rows, strict=True):
                head, relation = (0, "root") if word.head.i == word.i else (word.head.i + 1, word.dep_)
                print(word.i + 1, form, lemma, "_", tag, "_", head, relation, "_", f"NER={entity}", sep="\t", file=file)
            print(file=file)


if __name__ == "__main__":
    parse(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
