"""The line of `ranked`, with its progress and its account of what each step leaves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from semsim.mining.links import Link
from semsim.mining.material import Material
from semsim_builtin.miners.ranked.candidates import LEAST_WHOLENESS, Candidate, Candidates
from semsim_builtin.miners.ranked.grouping import links_of
from semsim_builtin.miners.ranked.patterns import find_patterns
from semsim_builtin.miners.ranked.scoring import measure, score
from semsim_builtin.miners.ranked.usage import Figures
from semsim_builtin.miners.ranked.vectors import Space
from semsim_builtin.miners.ranked.words import Words

MORE_TEXT = "Give more text: a million tokens of news is a start."


def measured(material: Material, training: Mapping[str, Any]) -> tuple[Words, list[Candidate], dict[str, Figures]]:
    with material.context.stage("phrases") as progress:
        words = Words(material)
        patterns = find_patterns(words)
        whole = sum(pattern.wholeness >= LEAST_WHOLENESS for pattern in patterns)
        material.funnel.record(
            "phrases that are whole relations", whole, f"Check `language`, or raise `max_context`. {MORE_TEXT}"
        )
        progress.summary = f"{len(patterns):,}, of which {whole:,} are whole relations"
    with threadpool_limits(1):  # spinning BLAS threads would slow the trainer's
        wanted = np.unique(np.fromiter((word for pattern in patterns for word in pattern.keywords), np.intp))
        space = Space(words, wanted, training)
        with material.context.stage("candidates") as progress:
            candidates = Candidates(patterns, space, material.language)
            material.funnel.record("pairs of phrases", len(candidates.found), f"Raise `max_context`. {MORE_TEXT}")
            progress.summary = f"{len(candidates.found):,} pairs of phrases"
        with material.context.stage("witnesses"):
            return words, list(candidates), measure(candidates, words, space) if candidates.found else {}


def linked(words: Words, candidates: Sequence[Candidate], measures: Mapping[str, Figures], least: float) -> list[Link]:
    with words.material.context.stage("links") as progress:
        if candidates:
            score(candidates, measures)
        links = links_of([candidate for candidate in candidates if candidate.score >= least], words)
        best = max((candidate.score for candidate in candidates), default=0)
        remedy = f"The best scores {best:.2f}: lower `miner.ranked.min_score` from {least}. {MORE_TEXT}"
        words.material.funnel.record("links", len(links), remedy)
        progress.summary = f"{len(links):,}"
    return links
