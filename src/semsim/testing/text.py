"""Checks for the components that text passes through."""

import gzip
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from semsim.errors import SemsimError
from semsim.protocols import Reader, Tokenizer
from semsim.registry import PluginSource
from semsim.testing.samples import AWKWARD_TEXT
from semsim.testing.subject import Subject
from semsim.textfiles import TextFile


def check_tokenizer(tokenizer: Any, text: str = AWKWARD_TEXT, *, plugins: Iterable[PluginSource] = ()) -> None:
    """Lines stay lines, and a query is cut as the corpus was, in whatever blocks that was read."""
    subject = Subject(Tokenizer, tokenizer, plugins)
    separate, tokenize = subject.component.separate, subject.component.tokenize
    lines, tokens = text.split("\n"), tokenize(text)
    subject.require(separate(text).count("\n") == text.count("\n"), "keep every line feed")
    subject.require(tokens, "find tokens in the text")
    subject.require(tokens == separate(text).split(), "give the same tokens from `tokenize` and `separate`")
    by_line = [line.split() for line in separate(text).split("\n")]
    subject.require(by_line == list(map(tokenize, lines)), "cut a line the same alone as among others")
    if subject.component.wordwise:
        by_run = [token for run in text.split() for token in tokenize(run)]
        subject.require(by_run == tokens, "look no further than a space, since it sets `wordwise`")
    subject.require(
        tokenize(unicodedata.normalize("NFD", text)) == tokens,
        "give the same tokens for NFD text; `semsim.characters.normalize` sees to that",
    )
    subject.require(subject.reloaded().tokenize(text) == tokens, "cut the same after a reload")


def check_reader(reader: Any, sample: str | Path, expected: str, *, plugins: Iterable[PluginSource] = ()) -> None:
    """The UTF-8 file `sample` gives the lines of `expected`, also compressed or as Windows saves it."""
    subject = Subject(Reader, reader, plugins)
    original = TextFile(Path(sample))
    text = original.read()
    copies = {
        "the sample": ("", text.encode()),
        "the sample, gzipped": (".gz", gzip.compress(text.encode())),
        "the sample with a byte order mark and CRLF": ("", text.replace("\n", "\r\n").encode("utf-8-sig")),
    }
    with TemporaryDirectory() as folder:
        for label, (ending, content) in copies.items():
            path = Path(folder, f"sample{original.suffix}{ending}")
            path.write_bytes(content)
            try:
                pieces = list(subject.component.read(TextFile(path)))
            except (SemsimError, ValueError) as error:
                subject.require(False, f"read {label} ({error})")
            subject.require(all(isinstance(piece, str) for piece in pieces), "yield strings")
            found = "".join(pieces)
            subject.require(_lines(found) == _lines(expected), f"give the expected text for {label}, not {found!r}")


def _lines(text: str) -> list[str]:
    return text.strip("\n").split("\n")
