"""Gives the names of one entity the same number: Hillary Clinton and Clinton, Acme Corp and Acme, the EU."""

from collections import Counter
from collections.abc import Sequence

from semsim.mining.couples import Couple
from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.languages import WordClass
from semsim.mining.material import Material
from semsim.mining.tagged import Numbering, Token

Name = tuple[str, ...]

NOT_PART_OF_A_NAME = (WordClass.ARTICLE, WordClass.POSSESSIVE, WordClass.PUNCTUATION)
FEWEST_WITH_A_LEGAL_FORM = 100
"""A word such as Corp ends at least this many different names, and is hardly ever one itself."""


def entity_numbers(couples: Sequence[Couple], material: Material) -> dict[tuple[Token, ...], int]:
    """The entity behind each way that `couples` write one."""
    uses: Counter[tuple[Token, ...]] = Counter()
    for couple in couples:
        uses[couple.left] += couple.count
        uses[couple.right] += couple.count
    words = {token: token.base for token in {token for tokens in uses for token in tokens}}
    telling = {token for token in words if token.form.isupper() or material.word_class(token) not in NOT_PART_OF_A_NAME}
    names = {
        tokens: tuple([words[token] for token in tokens if token in telling or len(tokens) == 1]) for tokens in uses
    }
    counts: Counter[Name] = Counter()
    for tokens, count in uses.items():
        if tokens[0].entity not in NUMERIC_TYPES:
            counts[names[tokens]] += count
    acronyms = {names[tokens] for tokens in uses if len(tokens) == 1 and tokens[0].form.isupper()}
    short = _short_names(counts, acronyms)
    entities = Numbering[Name]()
    return {tokens: entities[short.get(name, name)] for tokens, name in names.items()}


def _short_names(counts: Counter[Name], acronyms: set[Name]) -> dict[Name, Name]:
    """A surname or an acronym goes to the most frequent name that it fits, if it is itself used often enough."""
    long = [name for name, _ in counts.most_common() if len(name) > 1]
    endings = Counter(name[-1] for name in long)
    legal_forms = {word for word, n in endings.items() if n >= max(FEWEST_WITH_A_LEGAL_FORM, 10 * counts[word,])}
    short: dict[Name, Name] = {}
    taken: set[Name] = set()
    for name in long:
        initials = ("".join(word[:1] for word in name if len(word) > 3),)
        if name[-1] in legal_forms:
            short[name] = name[:-1]
        elif initials in acronyms and initials not in taken and counts[name] > 1 and len(initials[0]) > 1:
            taken.add(short.setdefault(name, initials))
        elif name[-1:] not in taken and 4 * counts[name[-1:]] >= counts[name]:
            taken.add(short.setdefault(name, name[-1:]))
    return short
