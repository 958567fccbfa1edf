"""Each tagger's precision, recall and F on gold entities, and the lemmas that it gives to Czech names.

    python benchmarks/mining/taggers.py DATA

A name is right if its characters are exactly those of a gold name. Numbers and dates are left out on both sides.
"""

import sys
import tarfile
import time
from collections import defaultdict
from importlib.util import find_spec
from itertools import accumulate, combinations
from pathlib import Path

import simplemma

from semsim.mining.couples import Mentions
from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.protocols import Tagger
from semsim.mining.tagged import TaggedText, as_prose, spelt
from semsim.recipes.building import build
from semsim.registry import installed
from semsim.textfiles import TextFile
from semsim_builtin.taggers.tagged_files.columns import Columns

SETS = [("en", "en/annotated/wikigold.conll.txt"), ("cs", "cs/ner/cnec2.0_konkol/etest.conll.gz")]
NOT_NAMES = NUMERIC_TYPES | {"T", "A"}  # CNEC's times and addresses
AS_CONLL = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC", "LOC": "LOC", "ORG": "ORG"}


def tagged(name: str, text: str, language: str) -> TaggedText:
    tagger = build(Tagger, name, installed())
    return tagger.reconcile(tagger.tag(text, language), language)


def names(text: TaggedText) -> dict[tuple[int, int], str]:
    """Each name's type, by its span in the text without spaces."""
    offsets = [0, *accumulate(len(token.form) for token in text[:])]
    found = Mentions.of(text, dict.fromkeys(NOT_NAMES))
    spans = zip(found.starts, found.ends, found.types, strict=True)
    return {(offsets[start], offsets[end]): found.names[kind] for start, end, kind in spans}


def figures(right: int, found: int, wanted: int) -> str:
    return f"P {right / found:.1%}, R {right / wanted:.1%}, F {2 * right / (found + wanted):.1%}"


def spans(data: Path) -> None:
    for language, file in SETS:
        gold_text = TaggedText.joined(Columns().read_tagged(TextFile(data / file)))
        raw, gold = "\n".join(as_prose(spelt(sentence)) for sentence in gold_text.sentences()), names(gold_text)
        for name in ["capitals", "spacy"][: 1 + (language == "en" and find_spec("en_core_web_sm") is not None)]:
            started = time.process_time()
            found = names(tagged(name, raw, language))
            right = found.keys() & gold.keys()
            line = f"{file}, {name}: spans {figures(len(right), len(found), len(gold))}"
            if name == "spacy":
                typed = sum(AS_CONLL.get(found[span], "MISC") == gold[span] for span in right)
                line += f"; with types {figures(typed, len(found), len(gold))}"
            print(f"{line}; {time.process_time() - started:.1f} s with loading")


def inflections(data: Path) -> None:
    """Of BSNLP's one-word names, the pairs of different forms with one gold lemma, against those matched."""
    raw, gold = [], {}
    with tarfile.open(data / "cs/ner/bsnlp_cs.tar.gz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            lines = archive.extractfile(member).read().decode().splitlines()
            if "/raw/" in member.name:
                raw += lines[4:]
            else:
                gold |= {row[0]: row[1] for line in lines[1:] if len(row := line.split("\t")) > 2 and row[0].isalpha()}
    ours = {token.form: token.lemma for token in tagged("capitals", "\n".join(raw), "cs").tokens if token.entity}
    forms = sorted(form for form in gold.keys() & ours.keys() if form.istitle())

    def pairs(lemma) -> set[tuple[str, str]]:
        groups = defaultdict(list)
        for form in forms:
            groups[lemma(form).lower()].append(form)
        return {pair for group in groups.values() for pair in combinations(group, 2)}

    wanted = pairs(gold.get)
    for name, lemma in (("capitals", ours.get), ("simplemma alone", lambda form: simplemma.lemmatize(form, "cs"))):
        found = pairs(lemma)
        print(f"BSNLP, {len(forms):,} forms, {name}: {figures(len(found & wanted), len(found), len(wanted))}")


if __name__ == "__main__":
    spans(Path(sys.argv[1]))
    inflections(Path(sys.argv[1]))
