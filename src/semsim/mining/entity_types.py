"""Entity types: PDT's lemma suffixes, and how the types of each source merge into those of domains."""

import re
from collections.abc import Mapping

PDT_TYPE = re.compile(r"_;(\w)")
PDT_PRIORITY = "SYKGERpbwuycgjUHLzom"
"""Of the types of one word, the earliest wins."""

PDT_TYPES = {
    "Y": "PERSON", "S": "PERSON", "E": "PERSON", "G": "LOCATION", "K": "ORGANIZATION", "R": "PRODUCT",
    "H": "CHEMISTRY", "U": "MEDICINE", "L": "NATURAL_SCIENCE", "j": "JUSTICE", "g": "TECHNOLOGY", "c": "ELECTRONIC",
    "y": "HOBBY", "b": "ECONOMY", "u": "CULTURE", "w": "SPORT", "p": "POLICY", "z": "ECOLOGY", "o": "COLOR", "m": None,
}  # fmt: skip
SUPERSENSE_TYPES = {
    "PER_DESC": "PERSON", "ORG_DESC": "ORGANIZATION", "GPE_DESC": "LOCATION", "FAC_DESC": "FACILITY",
    "PRODUCT_DESC": "PRODUCT", "noun.person": "PERSON", "noun.group": "ORGANIZATION", "noun.location": "LOCATION",
    "noun.time": "DATE", "noun.quantity": "QUANTITY", "noun.animal": "ANIMAL", "noun.plant": "PLANT",
    "noun.substance": "SUBSTANCE", "noun.event": "EVENT", "noun.other": "NAME",
}  # fmt: skip
NUMERIC_TYPES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL", "NUMBER"})


def pdt_type(lemma: str, priority: str = PDT_PRIORITY) -> str:
    """The type in a lemma such as `May_;E_;S`, as `;S`, or nothing. The mark keeps it apart from other sets' types."""
    found = PDT_TYPE.findall(lemma.partition("_^")[0]) if "_;" in lemma else []
    return ";" + min(found, key=(priority + "".join(found)).index) if found else ""


def merged_type(raw: str, changes: Mapping[str, str | None]) -> str:
    """The type that domains use, or nothing for an ignored one. `changes` may name a raw or a merged type."""
    if raw.startswith(";"):
        usual = PDT_TYPES.get(raw[1:])
    elif raw.startswith(("noun.", "verb.", "adj.", "adv.")):
        usual = SUPERSENSE_TYPES.get(raw)
    else:
        usual = SUPERSENSE_TYPES.get(raw, raw)
    return changes.get(raw, changes.get(usual or "", usual)) or ""
