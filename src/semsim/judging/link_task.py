"""Marking the clusters and phrases of mined links right or wrong, and the precisions that follow."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from semsim.judging.journal import Answers
from semsim.judging.task import Task
from semsim.mining.link_files import BETWEEN_TYPES, write_paraphrases
from semsim.mining.links import Area, Cluster, Link, Phrase

MOST_INSTANCES_SHOWN = 4
MOST_SAMPLES_SHOWN = 8


class Precision(NamedTuple):
    pv: float
    """The share of a link's clusters that are right."""
    ps: float | None
    """The mean over its areas of the share of phrases that are right; None where `pv` is 0."""


class LinkTask(Task):
    """The largest domain comes first, and within a domain the best link."""

    kind = "paraphrases"
    export_suffix = ".xml"

    def __init__(self, links: Sequence[Link]) -> None:
        self.links: dict[str, Link] = {}
        seen: Counter[str] = Counter()
        for link in links:
            name = "\t".join([*link.domain, *sorted(map(str, link.clusters))])
            seen[name] += 1
            self.links[name if seen[name] == 1 else f"{name}\t{seen[name]}"] = link
        self._domains = {key: BETWEEN_TYPES.join(link.domain) for key, link in self.links.items()}
        sizes = Counter(self._domains.values())
        self.keys = sorted(self.links, key=lambda key: (-sizes[self._domains[key]], self._domains[key]))

    def view(self, key: str) -> dict[str, Any]:
        link = self.links[key]
        return {
            "domain": self._domains[key],
            "clusters": [
                {
                    "question": question,
                    "text": str(cluster),
                    "phrases": [phrase.text for phrase in samples],
                    "evidence": _evidence(samples),
                }
                for at, (question, cluster) in enumerate(_cluster_questions(link))
                for samples in [_samples(link, at)]
            ],
            "areas": [
                {
                    "instances": area.instances[:MOST_INSTANCES_SHOWN],
                    "more": max(len(area.instances) - MOST_INSTANCES_SHOWN, 0),
                    "phrases": [
                        {"question": question, "text": phrase.text, "evidence": _evidence([phrase])}
                        for question, phrase in _phrase_questions(area)
                    ],
                }
                for area in link.areas
            ],
        }

    def allows(self, key: str, changes: Answers, answers: Answers) -> bool:
        asked = {question for question, _ in _questions(self.links[key])}
        return changes.keys() <= asked and all(isinstance(answer, bool) for answer in answers.values())

    def outcome(self, key: str, answers: Answers) -> Precision | None:
        link = self.links[key]
        try:
            pv = fmean([answers[question] for question, _ in _cluster_questions(link)] or [0])
            areas = [area for area in link.areas if pv and area.phrases]
            shares = [fmean(answers[question] for question, _ in _phrase_questions(area)) for area in areas]
        except KeyError:
            return None
        return Precision(pv, fmean(shares) if shares else None)

    def figures(self, keys: Sequence[str], outcomes: Mapping[str, Precision]) -> list[dict[str, Any]]:
        """For each domain: N, how many links are finished, their PV and PS, and where to go on."""
        positions: dict[str, list[int]] = {}
        for position, key in enumerate(keys):
            positions.setdefault(self._domains[key], []).append(position)
        rows = []
        for domain, places in positions.items():
            finished = [outcomes[keys[at]] for at in places if keys[at] in outcomes]
            with_phrases = [link.ps for link in finished if link.ps is not None]
            rows.append(
                {
                    "domain": domain,
                    "n": len(places),
                    "judged": len(finished),
                    "pv": fmean([link.pv for link in finished]) if finished else None,
                    "ps": fmean(with_phrases) if with_phrases else None,
                    "position": next((at for at in places if keys[at] not in outcomes), places[0]),
                }
            )
        return rows

    def export(self, path: Path, answers: Mapping[str, Answers]) -> None:
        for key, link in self.links.items():  # `view` never reads `correct`, so the next judge sees none of this
            given = answers.get(key, {})
            for question, part in _questions(link):
                part.correct = given.get(question)
        write_paraphrases(path, list(self.links.values()))

    @property
    def has_verdicts(self) -> bool:
        return any(cluster.correct is not None for link in self.links.values() for cluster in link.clusters)

    def answers_in_file(self) -> dict[str, Answers]:
        """The verdicts that the links came with."""
        return {
            key: answers
            for key, link in self.links.items()
            if (answers := {question: part.correct for question, part in _questions(link) if part.correct is not None})
        }


def _cluster_questions(link: Link) -> Iterator[tuple[str, Cluster]]:
    return ((f"cluster\t{cluster}", cluster) for cluster in link.clusters)


def _phrase_questions(area: Area) -> Iterator[tuple[str, Phrase]]:
    """A phrase is right or wrong only beside the others of its area, so they are part of the question."""
    phrases = area.phrases
    company = sha256("\n".join(sorted(phrase.text for phrase in phrases)).encode()).hexdigest()[:8]
    return ((f"phrase\t{company}\t{phrase.text}", phrase) for phrase in phrases)


def _questions(link: Link) -> Iterator[tuple[str, Cluster | Phrase]]:
    yield from _cluster_questions(link)
    for area in link.areas:
        yield from _phrase_questions(area)


def _samples(link: Link, cluster: int) -> list[Phrase]:
    """The first phrases of a cluster, each with one sentence."""
    phrases = {phrase.text: phrase for area in link.areas for phrase in area.groups[cluster]}
    return [Phrase(text, phrase.evidence[:1]) for text, phrase in phrases.items()][:MOST_SAMPLES_SHOWN]


def _evidence(phrases: Sequence[Phrase]) -> list[list[str]]:
    """Sentences in pieces, of which every second is highlighted."""
    return [
        [seen.sentence[: seen.start], seen.sentence[seen.start : end], seen.sentence[end:]]
        for phrase in phrases
        for seen in phrase.evidence
        for end in [max(seen.start, seen.end)]
    ]
