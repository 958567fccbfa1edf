"""Contract checks for plugin authors. Call them from your tests; each raises `ContractError` with the broken rule.

A check takes a component as a recipe spells it, such as `"syllable"` or `{"ngram": {"size": 3}}`, so it also
shows that the component is announced. `plugins` loads those that are not installed, as in `semsim.run`.
"""

from semsim.testing.architectures import check_architecture
from semsim.testing.subject import ContractError
from semsim.testing.text import check_reader, check_tokenizer
from semsim.testing.words import check_decomposer, check_learner, check_stemmer

__all__ = [
    "ContractError",
    "check_architecture",
    "check_decomposer",
    "check_learner",
    "check_reader",
    "check_stemmer",
    "check_tokenizer",
]
