from collections.abc import Iterator

import attrs

from semsim.protocols import Reader
from semsim.textfiles import TextFile

ARTICLES = "0"
FILES_AND_CATEGORIES = ("6", "14")


@attrs.frozen
class MediaWiki(Reader):
    """The articles of a Wikipedia dump, without markup: a paragraph a line, and an article a document."""

    @classmethod
    def recognises(cls, file: TextFile) -> bool:
        return file.head.lstrip().startswith("<") and "<mediawiki" in file.head

    def read(self, file: TextFile) -> Iterator[str]:
        # Imported late, because every run loads every reader to ask whether it recognises the files.
        from semsim.xml_files import children
        from semsim_builtin.readers.wikitext import paragraphs

        namespaces: dict[str, str] = {}
        hidden: set[str] = set()
        for element in children(file, "mediawiki"):
            if element.tag == "siteinfo":
                namespaces = {(name.text or "").lower(): name.get("key", "") for name in element.iter("namespace")}
                hidden = {name for name, key in namespaces.items() if key in FILES_AND_CATEGORIES}
            elif (revisions := element.findall("revision")) and element.find("redirect") is None:
                prefix, colon, _ = element.findtext("title", "").lower().partition(":")
                by_title = namespaces.get(prefix, ARTICLES) if colon else ARTICLES  # dumps before 2012 have no <ns>
                if element.findtext("ns", by_title) == ARTICLES:
                    yield "\n".join(paragraphs(revisions[-1].findtext("text", ""), hidden)) + "\n\n"
