"""The base classes of mining components."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from semsim.options import Pluggable
from semsim.protocols import Reader

if TYPE_CHECKING:
    from semsim.mining.links import Link
    from semsim.mining.material import Material
    from semsim.mining.tagged import TaggedText, Token
    from semsim.textfiles import TextFile


class TaggedReader(Reader):
    """A format that has its entities marked, so that no tagger is needed. Other jobs get its plain text."""

    @abstractmethod
    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        """The file in parts of whole sentences."""

    def read(self, file: TextFile) -> Iterator[str]:
        for part in self.read_tagged(file):
            yield from part.lines([token.form for token in part.tokens])


class Tagger(Pluggable):
    """Finds sentences, lemmas and entities in raw text."""

    kind = "tagger"
    shard_characters: ClassVar[int] = 2_000_000
    """How much text is tagged, and cached, at a time."""

    def check(self, language: str | None) -> None:
        """Raise `SemsimError` if it cannot tag the language. None stands for one that is not yet known."""

    def depends_on(self) -> Any:
        """JSON data on what decides its output besides its options and code, such as a model's version."""

    @abstractmethod
    def tag(self, text: str, language: str) -> TaggedText:
        """Tag one shard, a paragraph a line. It may run in another process."""

    def reconcile(self, text: TaggedText, language: str) -> TaggedText:
        """Settle what only the whole corpus shows, such as which names are forms of one name."""
        return text


class Miner(Pluggable):
    """Finds links among the couples of a corpus."""

    kind = "miner"
    joins_adjacent: ClassVar[bool] = True
    """Entities with no word between them are one entity, as in the thesis."""
    uses_couples: ClassVar[bool] = True
    """If not, the material has none, and a text with no entities is no fault."""

    @abstractmethod
    def mine(self, material: Material) -> list[Link]:
        """The links, best first. Each step reports what it leaves to `material.funnel`."""


class LineMiner(Miner):
    """Needs each line of the corpus as one sentence, an empty line too, so no tagger runs."""

    uses_couples = False

    @abstractmethod
    def tokens(self, line: str) -> Iterable[Token]: ...


class Refiner(Pluggable):
    """Adds to, or filters, the links of any miner."""

    kind = "refiner"

    @abstractmethod
    def refine(self, links: list[Link], material: Material) -> list[Link]: ...
