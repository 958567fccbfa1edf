from collections.abc import Iterator

import attrs

from semsim.mining.protocols import TaggedReader
from semsim.mining.tagged import TaggedText
from semsim.textfiles import TextFile
from semsim_builtin.taggers.tagged_files.common import starts_as_xml


@attrs.frozen
class Couples(TaggedReader):
    """The thesis's COUPLES XML, such as the couples.xml of an earlier run."""

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return starts_as_xml(file.head, "couples")

    def read_tagged(self, file: TextFile) -> Iterator[TaggedText]:
        from semsim.mining.couple_files import read_couples

        yield read_couples(file)
