"""XML read as a stream, with no entities and no DTD fetched, and written with its text kept as text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from semsim.errors import SemsimError
from semsim.storage import created
from semsim.textfiles import TextFile

PIECE_BYTES = 1 << 16
NEEDS_ESCAPE = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def escape(text: str) -> str:
    """`text` for an element or an attribute. What XML cannot hold becomes U+FFFD."""
    return text if text.isalnum() else NEEDS_ESCAPE.sub(lambda match: ESCAPES.get(match[0], "\ufffd"), text)


def write_xml(path: Path, pieces: Iterable[str], encoding: str = "UTF-8") -> None:
    """`encoding` is UTF-8 or a one-byte one."""
    with created(path) as file:
        for piece in chain([f'<?xml version="1.0" encoding="{encoding}"?>\n'], pieces):
            file.write(piece.encode(encoding, "xmlcharrefreplace"))


def children(file: TextFile, root_name: str, version: int | None = None) -> Iterator[Element]:
    """Each child of the root element, whole, in the encoding that the file declares."""

    def refuse_entity(name: str, *_: object) -> NoReturn:
        raise SemsimError(f"{file}, line {parser.CurrentLineNumber}: XML entities such as {name!r} are not allowed")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    document = builder.start("document", {})
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    pieces = (block[at : at + PIECE_BYTES] for block in file.byte_blocks() for at in range(0, len(block), PIECE_BYTES))
    for data in chain(pieces, [b""]):
        try:
            parser.Parse(data, not data)
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise SemsimError(f"{file} is not well-formed XML: {error}") from error
        for root in document:
            _check_root(root, root_name, version, file)
            whole = root[:-1] if data else root[:]
            del root[: len(whole)]
            yield from whole


def required(element: Element, attribute: str, file: TextFile) -> str:
    if attribute not in element.attrib:
        raise SemsimError(f"{file}: a <{element.tag}> has no `{attribute}`")
    return element.attrib[attribute]


def _check_root(root: Element, name: str, version: int | None, file: TextFile) -> None:
    if root.tag.rpartition(":")[2] != name:
        raise SemsimError(f"{file} starts with <{root.tag}>, not <{name}>")
    written = root.get("version", "1")
    if version and not (written.isdecimal() and int(written) <= version):
        raise SemsimError(f"{file} was written by a newer semsim; upgrade to read it")
