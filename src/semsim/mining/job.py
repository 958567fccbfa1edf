"""The mining job: read, tag, couples, then a miner's keywords, clusters and links, and the report."""

import gc
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import attrs

from semsim.characters import normalize
from semsim.context import Context
from semsim.corpus.input import Corpus, TextInput
from semsim.embeddings.settings import available_cores
from semsim.errors import SemsimError
from semsim.job import Job, Outcome
from semsim.mining.couple_files import COUPLES_FILE, write_couples
from semsim.mining.couples import Couple, Mentions, find_couples
from semsim.mining.entity_types import merged_type
from semsim.mining.language_check import AUTO, LanguageCheck
from semsim.mining.languages import language_named
from semsim.mining.lines import text_by_lines
from semsim.mining.link_files import LINKS_FILE, PARAPHRASES_FILE, write_json_lines, write_paraphrases
from semsim.mining.material import Funnel, Material
from semsim.mining.protocols import LineMiner, Miner, Refiner, TaggedReader, Tagger
from semsim.mining.result import Paraphrases
from semsim.mining.summary import headline, mining_results, mining_sections
from semsim.mining.tagged import TaggedText
from semsim.mining.tagging import Tagging
from semsim.options import choice, option
from semsim.registry import Registry

DEMO_ADVICE = "This was a demo on generated text. To mine your own:\n  semsim run {recipe} --corpus my-texts/"


@attrs.define(kw_only=True, slots=False)
class MiningJob(TextInput, Job):
    """Mines paraphrases of the relations between named entities."""

    corpus: Corpus = choice("demo-news-en", "raw or tagged text: a file, folder, glob or data set, or a list of them")
    language: str = option(AUTO, "for function words and lemmas; auto tells cs from en")
    tagger: Tagger = choice("capitals", "finds entities and lemmas in files that do not have them")
    types: dict[str, str | None] = option({}, "entity types to rename, and so merge, or with null to ignore")
    stop_words: list[str] = option([], "lemmas that are never keywords, besides the language's function words")
    max_context: int = option(7, "the most tokens between the entities of a couple", at_least=1, at_most=50)
    miner: Miner = choice("ranked", "how links are found")
    refine: list[Refiner] = choice([], "later steps on the links, such as `ledir`")
    threads: int | Literal["auto"] = option("auto", "processes for reading and tagging; auto is every core", at_least=1)

    def __attrs_post_init__(self) -> None:
        self.language = self.language.lower()

    def check(self, context: Context) -> None:
        self.tagger.check(None if self.language == AUTO else self.language)

    def run(self, context: Context) -> Outcome:
        with _without_collection():
            material = self._material(*self._tagged(context), context)
            links = self.miner.mine(material)
            for refiner in self.refine:
                links = refiner.refine(links, material)
            if context.folder:
                with context.stage("save"):
                    write_couples(context.folder / COUPLES_FILE, material.couples, material.text)
                    write_paraphrases(context.folder / PARAPHRASES_FILE, links)
                    write_json_lines(context.folder / LINKS_FILE, links)
            results = mining_results(material, links)
            del material  # before collection starts again
        outcome = Outcome(Paraphrases(links), {"mining": results}, mining_sections(results, links), headline(results))
        if links:
            outcome.advice.append(f"Try: semsim paraphrases {{run}} {shlex.quote(links[0].clusters[0].keyword)}")
        else:
            context.notify(results["shortfall"])
        if self.corpus.is_demo:
            outcome.advice.append(DEMO_ADVICE)
        return outcome

    def reopen(self, folder: Path, registry: Registry) -> Paraphrases:
        return Paraphrases.open(folder)

    def _tagged(self, context: Context) -> tuple[TaggedText, str]:
        if isinstance(self.miner, LineMiner):
            return text_by_lines(self, self.miner, context)
        key = context.cache_key([self.reader, self.tagger], self.encoding, self.text_field, self.language)
        if key not in self.corpus.prepared:
            check = LanguageCheck(self.language)
            tagging = Tagging(
                self.tagger, check, available_cores() if self.threads == "auto" else self.threads, context
            )
            files = self.files(context.registry, prefer=TaggedReader)
            with context.stage("tag", unit="words") as progress:
                text = (
                    tagging.of_files(files, progress) if files else tagging.of_text(self.corpus.item_lines(), progress)
                )
                if not len(text):
                    raise SemsimError(f"the corpus {self.corpus} is empty: it has no words")
                self.corpus.prepared[key] = text, check.settle()
                progress.summary = f"{len(text):,} tokens, language {check.language}"
        return self.corpus.prepared[key]

    def _material(self, text: TaggedText, language: str, context: Context) -> Material:
        mentions = Mentions.of(text, self.types)
        raw = {token.entity for token in text.tokens} - {""}
        if unused := self.types.keys() - raw - {merged_type(name, {}) for name in raw}:
            context.notify(
                f"`types` names {', '.join(sorted(unused))}, but the corpus has only {', '.join(sorted(raw))}."
            )
        funnel = Funnel()
        funnel.record("tokens", len(text), "Give more text.")
        couples = self._couples(text, mentions, funnel, context) if self.miner.uses_couples else []
        stop_words = frozenset(normalize(word).lower() for word in self.stop_words)
        return Material(text, mentions, couples, language_named(language), stop_words, context, funnel)

    def _couples(self, text: TaggedText, mentions: Mentions, funnel: Funnel, context: Context) -> list[Couple]:
        with context.stage("couples") as progress:
            joins = self.miner.joins_adjacent
            couples = find_couples(text, mentions, self.max_context, join_adjacent=joins, workers=context.workers)
            progress.summary = f"{len(mentions):,} entities, {len(couples):,} couples"
        funnel.record(
            "entities",
            len(mentions),
            "Raw text needs its capital letters, or another `tagger`. For tagged text, check `reader` and `types`.",
        )
        funnel.record("couples", len(couples), f"Raise `max_context` from {self.max_context}, or give more text.")
        return couples


@contextmanager
def _without_collection() -> Iterator[None]:
    """Mining makes millions of objects and no cycles, and searching them for cycles would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
