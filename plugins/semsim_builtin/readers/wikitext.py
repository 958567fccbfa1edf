"""Takes the running text out of MediaWiki markup, in time proportional to its length.

A full parser such as mwparserfromhell builds a tree of every template and reference, only for them to be dropped.
"""

import html
import re
from collections.abc import Collection

HIDDEN_TAGS = (
    "categorytree|ce|chem|gallery|graph|hiero|imagemap|includeonly|inputbox|mapframe|maplink|math|pre|ref|references"
    "|score|source|syntaxhighlight|table|templatedata|timeline"
)
ALWAYS_HIDDEN_NAMESPACES = frozenset(["category", "file", "image"])  # every language accepts the English names

COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
NOWIKI = re.compile(r"<nowiki>((?:[^<]++|<(?!/?nowiki))*+)</nowiki>")
AS_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "{}[]<>|'=*_!"}
# In these three, `open` marks the start of a part to drop, and `close` its end.
HIDDEN_TAG = re.compile(rf"<(?:(?P<close>/)(?:{HIDDEN_TAGS})\s*+>|(?P<open>{HIDDEN_TAGS})\b[^<>]*+(?<!/)>)", re.I)
TEMPLATE = re.compile(r"\{(?P<open>\{)|\}(?P<close>\})")
TABLE = re.compile(r"\n[ :]*+(?:(?P<open>\{\|)[^\n]*+|(?P<close>\|\}))")
PLAIN_TEMPLATE = re.compile(r"\{\{[^{}]*+\}\}")

EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:|//)[^\s\[\]]*+ *+((?:[^\[\]\n]|\[\[[^\[\]\n]*+\]\])*+)\]")
ADDRESS = re.compile(r"https?://[^\s<>\[\]|]++")
PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\||(?![^\[\]|:]*+:))([^\[\]]*+)\]\]")
LINK = re.compile(r"\[\[([^\[\]|]*+)(?:\|((?:[^\[\]]++|\[(?!\[)[^\[\]]*+\])*+))?\]\]")
MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|og[agv]|webm|wav|mp3|mid|pdf|djvu)\s*$", re.I)
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
BREAKING_TAG = re.compile(r"</?(?:br|p|div|li|dd|dt|hr|blockquote|center)\b[^<>]*+>", re.I)
TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9]*+(?:\s++[\w-]++\s*+=[^<>]*+|\s*+/?)>")
QUOTES = re.compile(r"''(?:'''|')?")
SWITCH = re.compile(r"__[^\W\da-z_]{3,20}__")
EMPTY_BRACKETS = re.compile(r"\([\s,;:]*+\)")
NOT_PROSE = ("=", "|", "!", "{|", "----")  # headings, rules, and rows of tables that a template opened


def paragraphs(markup: str, hidden_namespaces: Collection[str] = ()) -> list[str]:
    """The paragraphs and list items. Links into `hidden_namespaces`, in lower case, are pictures and categories."""
    text = NOWIKI.sub(lambda match: match[1].translate(AS_ENTITIES), COMMENT.sub("", markup))
    text = _without(HIDDEN_TAG, text)
    text = _without(TEMPLATE, PLAIN_TEMPLATE.sub("", text))
    text = _without(TABLE, "\n" + text, "\n")
    text = ADDRESS.sub("", _kept(EXTERNAL_LINK, text))
    text = _kept(PLAIN_LINK, text)
    for _ in range(2):  # a picture's caption may hold links
        text = LINK.sub(lambda link: _label(link, hidden_namespaces), text)
    text = TAG.sub("", BREAKING_TAG.sub(" ", text))
    text = EMPTY_BRACKETS.sub("", SWITCH.sub("", QUOTES.sub("", text)))
    lines = (line.lstrip("*#:; \t").rstrip() for line in text.split("\n"))
    lines = (html.unescape(line) for line in lines if not line.startswith(NOT_PROSE))
    return [line for line in lines if any(map(str.isalpha, line))]


def _kept(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match by its one group, without a call into Python for each."""
    return "".join(pattern.split(text))


def _without(brackets: re.Pattern[str], text: str, gap: str = "") -> str:
    """Drop what stands in `brackets`, which may nest. A bracket that has no partner goes alone."""
    kept: list[str] = []
    opened: list[int] = []
    position = 0
    for bracket in brackets.finditer(text):
        kept.append(text[position : bracket.start()])
        position = bracket.end()
        if bracket.lastgroup == "open":
            opened.append(len(kept))
        elif opened:
            del kept[opened.pop() :]
    return gap.join([*kept, text[position:]])


def _label(link: re.Match[str], hidden_namespaces: Collection[str]) -> str:
    """What a reader sees of a link whose target has a colon."""
    target, label = link.groups()
    prefix, colon, _ = target.partition(":")
    namespace = prefix.strip().lower()
    if colon and prefix:
        is_hidden = namespace in ALWAYS_HIDDEN_NAMESPACES or namespace in hidden_namespaces
        fills_line = link.string[link.start() - 1] == "\n" and link.string[link.end() : link.end() + 1] in "\n"
        if is_hidden or fills_line or MEDIA_FILE.search(target) or (not label and LANGUAGE_CODE.fullmatch(prefix)):
            return ""
    return label or target.removeprefix(":")
