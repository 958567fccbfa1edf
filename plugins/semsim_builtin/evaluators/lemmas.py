"""The stemmer test: do the words that share a stem share a lemma? (Brychcín and Konopík 2015)"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import attrs

from semsim.characters import normalize
from semsim.errors import SemsimError
from semsim.model import Model
from semsim.options import REQUIRED, option
from semsim.protocols import Evaluator, Stemmer
from semsim.reporting.sections import Section, Table
from semsim.sources import Source
from semsim.stems import stemmer_of, stems_of
from semsim.textfiles import TextFile
from semsim.treebanks import UNSPECIFIED, read_sentences
from semsim_builtin.evaluators.figures import coverage, percent
from semsim_builtin.evaluators.lookup import file_name

Tokens = Counter[tuple[str, str]]
"""How often each (form, lemma) occurs."""

MEASURES = ("precision", "recall", "f")


@attrs.define(slots=False)
class Lemmas(Evaluator):
    """Precision, recall and F of a model's stemmer against the lemmas of a treebank."""

    needs_stemmer = True

    path: Source = option(REQUIRED, "the treebank, in CoNLL-U")

    @cached_property
    def tokens(self) -> Tokens:
        sentences = read_sentences(TextFile(self.path.file(), remedy="CoNLL-U is always UTF-8."))
        return Counter((_fold(word.form), _fold(word.lemma)) for sentence in sentences for word in sentence.words)

    @cached_property
    def lemmatised(self) -> Tokens:
        found = {(form, lemma): n for (form, lemma), n in self.tokens.items() if lemma != UNSPECIFIED or form == lemma}
        if all(lemma == UNSPECIFIED for _, lemma in found):
            raise SemsimError(f"{self.path.name} has no lemmas")
        return Counter(found)

    def prepare(self) -> None:
        _ = self.lemmatised

    def evaluate(self, model: Model) -> dict[str, Any]:
        return self.score(stemmer_of(model))

    def score(self, stemmer: Stemmer) -> dict[str, Any]:
        forms = list(dict.fromkeys(form for form, _ in self.lemmatised))
        return {
            "file": self.path.name,
            **conflation_scores(self.lemmatised, dict(zip(forms, stems_of(stemmer, forms), strict=True))),
            "seen": self.lemmatised.total(),
            "tokens": self.tokens.total(),
            "unstemmed": conflation_scores(self.lemmatised, {form: form for form in forms}),
        }

    def headline(self, result: Mapping[str, Any]) -> dict[str, float]:
        return {"stem F": result["f"], "stem precision": result["precision"], "stem recall": result["recall"]}

    def sections(self, result: Mapping[str, Any]) -> list[Section]:
        rows = [
            [label, *(percent(scores[measure]) for measure in MEASURES)]
            for label, scores in (("this stemmer", result), ("no stemming", result["unstemmed"]))
        ]
        caption = f"Tokens with a lemma: {coverage(result['seen'], result['tokens'])}."
        return [Table(f"Stems against lemmas: {file_name(result)}", ["", "precision", "recall", "F"], rows, caption)]


def conflation_scores(tokens: Tokens, stems: Mapping[str, str]) -> dict[str, float]:
    """Over every running token, compare the forms that have its lemma with the forms that have its stem."""
    forms_of_lemma: defaultdict[str, set[str]] = defaultdict(set)
    forms_of_stem: defaultdict[str, set[str]] = defaultdict(set)
    for form, lemma in tokens:
        forms_of_lemma[lemma].add(form)
        forms_of_stem[stems[form]].add(form)
    right = found = wanted = 0
    for (form, lemma), count in tokens.items():
        gold, guess = forms_of_lemma[lemma], forms_of_stem[stems[form]]
        right += count * len(gold & guess)
        found += count * len(guess)
        wanted += count * len(gold)
    return dict(zip(MEASURES, (right / found, right / wanted, 2 * right / (found + wanted)), strict=True))


def _fold(text: str) -> str:
    return normalize(text).strip().lower()
