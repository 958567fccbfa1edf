"""Draws words on their first two principal components, as an SVG that needs nothing else."""

import html
import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from semsim.characters import printable
from semsim.errors import OptionError
from semsim.queries.lookup import unit
from semsim.queries.precision import Matrix
from semsim.queries.similarities import Similarities

Points = NDArray[np.float64]

MOST_WORDS = 500
SIZE = np.array([960, 640])
MARGINS = np.array([90, 50])
FONT_SIZE = 14
LETTER_WIDTH = 0.62 * FONT_SIZE
DOT = 4
DOTS_IN_A_LINE = 30
COLORS = ("#0072b2", "#d55e00", "#009e73", "#a8518a", "#a87400", "#444444", "#5b4fc4", "#b2182b")
SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)])
GAPS = (DOT + 3, 18, 32, 48)
NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def plot_words(model: Similarities, words: Sequence[str], neighbors: int, pairs: bool) -> str:
    if len(words) * (neighbors + 1) > MOST_WORDS:
        raise OptionError(f"a plot holds at most {MOST_WORDS} words, neighbours included")
    if pairs and len(words) % 2:
        raise OptionError(f"pairs need an even number of words, and there are {len(words)}")
    chosen = [model.spelling(word) if word in model else word for word in words]
    groups = {word: at // 2 if pairs else at if neighbors else 0 for at, word in enumerate(chosen)}
    for word, found in zip(chosen, model.most_similar_batch(chosen, neighbors), strict=True) if neighbors else ():
        groups |= {neighbor: groups[word] for neighbor, _ in found if neighbor not in groups}
    if len(groups) < 2:
        raise OptionError("a plot needs two different words or more; or ask for a word's neighbours too")
    points, explained = _project(unit(model[groups]))
    colors = [COLORS[group % len(COLORS)] for group in groups.values()]
    places = dict(zip(groups, points, strict=True))
    joins = np.array([places[word] for word in chosen if pairs]).reshape(-1, 2, 2)
    labels = _place_labels(points, np.array([(len(word) * LETTER_WIDTH, FONT_SIZE) for word in groups]), joins)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE[0]}" height="{SIZE[1]}"'
        f' viewBox="0 0 {SIZE[0]} {SIZE[1]}" font-family="system-ui, sans-serif" font-size="{FONT_SIZE}">',
        '<title>Word vectors</title><rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="12" y="{SIZE[1] - 10}" font-size="12" fill="#666">The first two principal components,'
        f" which hold {explained:.0%} of these words' variance</text>",
        *(_line(start, end, "#aaa") for start, end in joins),
    ]
    for word, point, label, color in zip(groups, points, labels, colors, strict=True):
        parts += _mark(word, point, *label, color, is_bold=bool(neighbors) and word in chosen)
    return "\n".join([*parts, "</svg>\n"])


def _project(vectors: Matrix) -> tuple[Points, float]:
    """Places on the page, at one scale for both axes, and the share of the variance that they show."""
    centred = vectors.astype(np.float64) - vectors.mean(axis=0)
    left, singular, _ = np.linalg.svd(np.pad(centred, ((0, 0), (0, 1))), full_matrices=False)
    points = left[:, :2] * singular[:2] * np.where(left[0, :2] > 0, -1, 1)  # the first word goes to the top left
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    reach = max((points.max(axis=0) / (SIZE / 2 - MARGINS)).max(), 1e-9)
    variance = singular**2 + 1e-30
    return SIZE / 2 + points / reach, float(variance[:2].sum() / variance.sum())


def _place_labels(points: Points, sizes: Points, joins: Points) -> Iterator[tuple[Points, int, bool]]:
    """For each label in turn, the nearest place that covers least: its anchor, its side, and whether it is far."""
    sides, gaps = np.tile(SIDES, (len(GAPS), 1)), np.repeat(GAPS, len(SIDES))[:, None]
    obstacles = np.vstack([points, *np.linspace(joins[:, 0], joins[:, 1], DOTS_IN_A_LINE)])
    taken = np.hstack([obstacles - DOT, obstacles + DOT])
    for point, size in zip(points, sizes, strict=True):
        centres = point + sides * (gaps + size / 2)
        low, high = centres - size / 2, centres + size / 2
        common = np.minimum(high[:, None], taken[:, 2:]) - np.maximum(low[:, None], taken[:, :2])
        off_page = (np.maximum(-low, 0) + np.maximum(high - SIZE, 0)).sum(axis=1)
        best = (common.clip(0).prod(axis=2).sum(axis=1) + off_page * 100).argmin()
        taken = np.vstack([taken, np.concatenate([low[best], high[best]])])
        yield centres[best] - (sides[best, 0] * size[0] / 2, 0), sides[best, 0], best >= len(SIDES)


def _mark(word: str, point: Points, anchor: Points, side: int, is_far: bool, color: str, *, is_bold: bool) -> list[str]:
    text = html.escape(NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", printable(word)))
    return [
        *([_line(point, anchor, "#ccc")] if is_far else []),
        f'<circle cx="{point[0]:.1f}" cy="{point[1]:.1f}" r="{DOT if is_bold else DOT - 1}" fill="{color}"/>',
        f'<text x="{anchor[0]:.1f}" y="{anchor[1] + FONT_SIZE * 0.35:.1f}" fill="{color}"'
        f' text-anchor="{("end", "middle", "start")[side + 1]}" font-weight="{700 if is_bold else 400}">{text}</text>',
    ]


def _line(start: Points, end: Points, color: str) -> str:
    return f'<line x1="{start[0]:.1f}" y1="{start[1]:.1f}" x2="{end[0]:.1f}" y2="{end[1]:.1f}" stroke="{color}"/>'
