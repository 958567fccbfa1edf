"""Checks for the components that take words apart."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from semsim.protocols import Decomposer, Stemmer
from semsim.registry import PluginSource
from semsim.testing.samples import AWKWARD_WORDS, topics
from semsim.testing.subject import Subject


def check_stemmer(stemmer: Any, corpus: Any = None, *, plugins: Iterable[PluginSource] = (), **settings: Any) -> None:
    """Every word gets one stem, whatever words come with it, and the same after a reload.

    A learner is fitted on `corpus`, or on made-up text. `settings` are a recipe's `tokenizer`, `stages` and so on.
    """
    subject, words = Subject(Stemmer, stemmer, plugins), _words()
    subject.fit(corpus, **settings)
    stems = subject.component.stem(words)
    subject.require(isinstance(stems, list) and len(stems) == len(words), "return a list with a stem for each word")
    for word, stem in zip(words, stems, strict=True):
        subject.require(stem and _is_storable(stem), f"give a stem on one line, but {word!r} got {stem!r}")
        subject.require(subject.component.stem([word]) == [stem], f"stem {word!r} the same alone as among others")
    _check_reload(subject, lambda component: component.stem(words))


def check_decomposer(
    decomposer: Any, corpus: Any = None, *, plugins: Iterable[PluginSource] = (), **settings: Any
) -> None:
    """Every word gets a list of pieces, the same alone, among others and after a reload."""
    subject, words = Subject(Decomposer, decomposer, plugins), _words()
    subject.fit(corpus, **settings)
    together = list(subject.component.pieces_of_all(words))
    subject.require(len(together) == len(words), "give one list of pieces for each word")
    for word, pieces in zip(words, together, strict=True):
        is_list = isinstance(pieces, Sequence) and not isinstance(pieces, str)
        subject.require(is_list and all(map(_is_storable, pieces)), f"give a list of one-line strings, not {pieces!r}")
        subject.require(pieces, f"give at least one piece, or {word!r} has nothing to train")
        subject.require(list(subject.component.pieces(word)) == list(pieces), f"cut {word!r} the same every time")
        if subject.component.whole_word:
            subject.require(list(pieces) == [word], "return the word alone, since it sets `whole_word`")
    _check_reload(subject, lambda component: [list(pieces) for pieces in component.pieces_of_all(words)])


def check_learner(
    kind: type,
    learner: Any,
    answers: Callable[[Any], object],
    corpus: Any = None,
    *,
    plugins: Iterable[PluginSource] = (),
    **settings: Any,
) -> None:
    """A learner of any `kind`, such as `Stage`, gives the same `answers(component)` after a reload or a new fit."""
    plugins = list(plugins)
    first, second = Subject(kind, learner, plugins), Subject(kind, learner, plugins)
    first.require(first.learners, "be a `Learner`, or hold one in its options")
    first.fit(corpus, **settings)
    second.fit(corpus, **settings)
    _check_reload(first, answers)
    first.require(answers(first.component) == answers(second.component), "learn the same from the same corpus")


def _check_reload(subject: Subject, answers: Callable[[Any], object]) -> None:
    subject.require(
        answers(subject.reloaded()) == answers(subject.component),
        "answer the same after a reload; only its options and `get_state()` are saved",
    )


def _words() -> list[str]:
    seen = list(chain.from_iterable(topics()))
    return [*seen, *(f"{word}ovi" for word in seen[:10]), *AWKWARD_WORDS]


def _is_storable(text: object) -> bool:
    return isinstance(text, str) and "\n" not in text
