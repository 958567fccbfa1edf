"""Finds the nominative of Czech names from the forms that a corpus has."""

from collections.abc import Iterator, Mapping

# The nominative's ending comes first.
PARADIGMS = [
    paradigm.replace("-", "").split(" ")
    for paradigm in (
        "- a ovi em u e ě",
        "a y ovi u ou o ě e",
        "á é ou",
        "ý ého ému ém ým",
        "í ího ímu ím",
        "o a u em ovi ě",
        "e i í ích ím",
        "y yho ymu ym",
        "i iho imu im",
        "ek ka kovi kem ku",
        "ec ce covi cem ci",
        "el la lovi lem le",
        "ěk ka kovi kem ku",
        "ka ky ce ku kou ko",
        "ra ry ře ru rou ro",
        "ha hy ze hu hou ho",
        "ga gy ze gu gou go",
    )
]
ENDINGS = [(ending, paradigm) for paradigm in PARADIGMS for ending in paradigm]
SHORTEST_STEM = 2
UNSEEN_HEAD_COST = 0.9


def nominative(form: str, counts: Mapping[str, int]) -> str:
    """The head of the paradigm that explains most of the forms in `counts`, preferring a head that is among them."""

    def candidates() -> Iterator[tuple[float, int, str]]:
        yield 1, counts.get(form, 0), form
        for ending, paradigm in ENDINGS:
            if form.endswith(ending) and len(stem := form.removesuffix(ending)) >= SHORTEST_STEM:
                head, seen = stem + paradigm[0], sum(stem + other in counts for other in paradigm)
                yield seen - UNSEEN_HEAD_COST * (head not in counts), counts.get(head, 0), head

    return max(candidates())[-1]
