"""What mining knows of a language: its function words, and how to guess the class of any other word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property

import attrs

from semsim.mining.tagged import Token


class WordClass(IntEnum):
    PUNCTUATION = 0
    ARTICLE = 1
    PREPOSITION = 2
    CONJUNCTION = 3
    """Coordinating: and, or."""
    SUBORDINATOR = 4
    RELATIVE = 5
    PRONOUN = 6
    POSSESSIVE = 7
    AUXILIARY = 8
    MODAL = 9
    NEGATION = 10
    PARTICLE = 11
    NUMBER = 12
    ADVERB = 13
    ADJECTIVE = 14
    NOUN = 15
    VERB = 16

    @property
    def is_content(self) -> bool:
        return self >= WordClass.ADVERB


W = WordClass
# Universal tags are whole, Penn tags go by their first two letters, and PDT's by their first.
TAG_CLASSES = {
    W.NOUN: "NOUN PROPN NN N", W.VERB: "VERB VB V", W.ADJECTIVE: "ADJ JJ A", W.ADVERB: "ADV RB D",
    W.NUMBER: "NUM CD C", W.PREPOSITION: "ADP IN TO RP R", W.ARTICLE: "DET DT", W.CONJUNCTION: "CCONJ CC J",
    W.SUBORDINATOR: "SCONJ", W.PRONOUN: "PRON PR P", W.AUXILIARY: "AUX", W.MODAL: "MD", W.PARTICLE: "PART T",
}  # fmt: skip
CLASS_OF_TAG = {tag: word_class for word_class, tags in TAG_CLASSES.items() for tag in tags.split()}
PDT_TAG_LENGTH = 15
UNINFLECTED = r"(.*)/\1/.*"


@attrs.frozen(slots=False)
class Language:
    code: str
    function_words: Mapping[WordClass, str] = attrs.field(factory=dict)
    """Forms or lemmas, with spaces between them."""
    endings: Mapping[WordClass, str] = attrs.field(factory=dict)
    """Patterns for `form/lemma`, tried in order. A word that fits none is a noun."""
    inflections: Sequence[str] = ()
    """Patterns for `form/lemma/tag`. Words that first fit the same one can stand in the same place."""
    telltales: str = ""
    """Common words that few other languages have."""
    unstable: str = ""
    """A pattern for the parts that differ among lemmas of one word, such as the two aspects of a Czech verb."""

    @cached_property
    def _classes(self) -> dict[str, WordClass]:
        return {word: word_class for word_class, words in self.function_words.items() for word in words.split()}

    @cached_property
    def _endings(self) -> list[tuple[WordClass, re.Pattern[str]]]:
        return [(word_class, re.compile(pattern)) for word_class, pattern in self.endings.items()]

    def is_function_word(self, word: str) -> bool:
        return word in self._classes

    def root(self, lemma: str) -> str:
        return re.sub(self.unstable, "", unicodedata.normalize("NFD", lemma))

    def inflection(self, token: Token) -> int:
        word = f"{token.form.lower()}/{token.base}/{token.tag}"
        patterns = self.inflections or [UNINFLECTED]
        return next((at for at, pattern in enumerate(patterns) if re.fullmatch(pattern, word)), len(patterns))

    def classify(self, token: Token) -> WordClass:
        form, base = token.form.lower().replace("’", "'"), token.base
        if not any(map(str.isalpha, form)) or re.fullmatch("-[lr].b-", form):
            return W.NUMBER if any(map(str.isdigit, form)) else W.PUNCTUATION
        if (listed := self._classes.get(form, self._classes.get(base))) is not None:
            return listed
        for tag in (token.tag, token.tag[: 1 if len(token.tag) >= PDT_TAG_LENGTH else 2]):
            if tag in CLASS_OF_TAG:
                return CLASS_OF_TAG[tag]
        return next((word_class for word_class, ending in self._endings if ending.fullmatch(f"{form}/{base}")), W.NOUN)


ENGLISH = Language(
    "en",
    {
        W.ARTICLE: "a an the this these those some any each every another such both all either",
        W.PREPOSITION: "of in on at to for from by with as into onto over under about against between among through "
        "during before after since until till upon within without toward towards across around along behind beyond "
        "near per via off out up down than like despite amid above below outside inside throughout",
        W.CONJUNCTION: "and or but nor &",
        W.SUBORDINATOR: "that if whether because while although though unless when where how why what whereas",
        W.RELATIVE: "who whom whose which",
        W.PRONOUN: "i you he she it we they me him us them himself herself itself themselves there",
        W.POSSESSIVE: "'s my your his her its our their",
        W.AUXILIARY: "be is are was were been being am have has had having do does did 're 've 'm",
        W.MODAL: "will would shall should can could may might must 'll 'd wo ca",
        W.NEGATION: "not n't no never neither",
        W.PARTICLE: "also just even only still then now so too very already yet again here more most",
    },
    {
        W.ADVERB: r".{3,}ly/.*ly",
        W.VERB: r"(.+(ed|ing))/(?!\1$).*|.{2,}[^e]ed/.*|(.+[^sn])/(?!\3$).*(?<!um)(?<!on)",
        W.ADJECTIVE: r".*/.{3,}(al|ic|ous|ful|less|able|ible|ish|ary)",
    },
    [r"(.*)/\1/(?!VB[DN]).*", r".*ing/.*/.*", r"(?!was/).*s/.*/.*"],
    "the of and that with was for is",
)

CZECH = Language(
    "cs",
    {
        W.ARTICLE: "ten tento tenhle onen takový každý všechen všichni některý nějaký",
        W.PREPOSITION: "v ve na s z ze k ke ku o u do od ode po při pro za před přede nad pod mezi přes bez proti "
        "podle dle kvůli díky kolem okolo během vůči kromě mimo vedle skrze jako než",
        W.CONJUNCTION: "a i ale nebo či ani anebo avšak &",
        W.SUBORDINATOR: "že aby když protože pokud jestli jestliže zda kdyby ač ačkoli ačkoliv zatímco jak kde kdy "
        "kam proč co kdo neboť jelikož jakmile až li",
        W.RELATIVE: "který jenž jehož jejíž jejichž jež což",
        W.PRONOUN: "já ty on ona ono my vy oni ony mu ho jej ji jí jim mi mě mne nám nás vám vás to",
        W.POSSESSIVE: "můj tvůj jeho její náš váš jejich svůj",
        W.AUXILIARY: "být mít se si je jsou byl byla bylo",
        W.MODAL: "by bych bys bychom byste bude budou moci muset smět",
        W.NEGATION: "ne nikoli nikoliv nikdy žádný není nebýt nemít",
        W.PARTICLE: "také též taky již už ještě jen jenom pouze pak tak však totiž tedy prý asi právě zase opět "
        "proto například vůbec dále stále zejména především nejen ovšem rovněž snad čili teda velmi tam tu "
        "zde tady teď nyní ano sice přece více",
    },
    {
        W.NOUN: r"(.+t)(a|ě|e|i|í|u|y|ů|ům|em|ech)/\1|.*/.*(ost|dítě|iště)",
        W.VERB: r".*/(.*[aáeěiíyýu]t|.*[íoé]ci|.*[íůéáe]st|.*[íé]zt)(?<!ent)(?<!stát)(?<!mát)(?<!dát)(?<!tet)"
        r"|.*l[aoiy]?/.*t",
        W.ADJECTIVE: r".*/.*(ý|ův|[^aáeě]ní|cí|ší)",
        W.ADVERB: r".*/.*([nvt]ě|cky|sky)",
    },
    [
        r"(.*(ka|yně))/\1/.*",
        UNINFLECTED,
        *(
            rf".*{ending}/.*(t|ci)/.*"
            for ending in ("l", "la", "lo", "l[iy]", "me", "te", "[mu]", "(jí|ou)", "[aáeíě]")
        ),
        *(rf".*{ending}/.*/.*" for ending in ("(em|ou|ím)", "(ů|[^aáeéěiíouyýhm])", "ch", "(ům|ám)", "mi", "ovi", "é")),
    ],
    "že se na je v ve pro jako který které byl jsem podle nebo při",
    r"(?<=...)(nout|va\u0301?t|t|ovi|uje|uji\u0301)$|(?<=..)[aeiouy\u0300-\u036f]",
)

LANGUAGES = {language.code: language for language in (CZECH, ENGLISH)}
FEWEST_TELLTALES = 0.02
"""The share of a text's words. In Czech and English prose it is over 8%."""


def language_named(code: str) -> Language:
    """Another language has no lists, so its function words are known by their tags alone."""
    return LANGUAGES.get(code) or Language(code)


def detect(words: Iterable[str]) -> str | None:
    """The language that clearly prevails among `words`, if it is one that semsim has lists for."""
    counts = Counter(map(str.lower, words))
    hits = {code: sum(counts[word] for word in language.telltales.split()) for code, language in LANGUAGES.items()}
    best = max(hits, key=hits.__getitem__)
    is_clear = hits[best] > FEWEST_TELLTALES * counts.total() and hits[best] > 0.7 * sum(hits.values())
    is_varied = sum(word in counts for word in LANGUAGES[best].telltales.split()) > 1
    return best if is_clear and is_varied else None
