"""Links in files: the thesis's PARAPHRASES XML, and JSON lines."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import attrs

from semsim.errors import SemsimError
from semsim.mining.links import ARROWS, Area, Cluster, Domain, Evidence, Link, Phrase, Rule
from semsim.storage import atomic_write
from semsim.textfiles import TextFile
from semsim.xml_files import children, escape, required, write_xml

PARAPHRASES_FILE = "paraphrases.xml"
LINKS_FILE = "paraphrases.jsonl"
VERSION = 1
BETWEEN_TYPES = " - "
TRUTH = {"true": True, "1": True, "false": False, "0": False, "": None}


def write_paraphrases(path: Path, links: Sequence[Link], encoding: str = "UTF-8") -> None:
    """The format groups links by domain, so each carries its rank."""
    domains: dict[Domain, list[tuple[int, Link]]] = {}
    for rank, link in enumerate(links, 1):
        domains.setdefault(link.domain, []).append((rank, link))

    def pieces() -> Iterator[str]:
        yield f'<paraphrases version="{VERSION}">\n'
        for domain, ranked in domains.items():
            yield f' <domain id="{escape(BETWEEN_TYPES.join(domain))}">\n'
            yield from ("".join(_link_xml(link, rank)) for rank, link in ranked)
            yield " </domain>\n"
        yield "</paraphrases>\n"

    write_xml(path, pieces(), encoding)


def read_paraphrases(path: Path) -> list[Link]:
    """The links of a PARAPHRASES file or of a run folder, best first."""
    reader = _Reader(TextFile(path / PARAPHRASES_FILE if path.is_dir() else path))
    ranked = [
        (reader.number(element, "rank", math.inf), reader.link(element, reader.domain(domain)))
        for domain in children(reader.file, "paraphrases", VERSION)
        for element in domain.iter("paraphrase")
    ]
    return [link for _, link in sorted(ranked, key=lambda pair: pair[0])]


def write_json_lines(path: Path, links: Sequence[Link]) -> None:
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(as_json(link), ensure_ascii=False) + "\n" for link in links)


def as_json(link: Link) -> dict[str, Any]:
    evidence = dict.fromkeys(
        (phrase.text, seen.sentence) for area in link.areas for phrase in area.phrases for seen in phrase.evidence
    )
    return {
        "version": VERSION,
        "domain": link.domain,
        "keywords": [str(cluster) for cluster in link.clusters],
        "phrases": link.phrases,
        "score": link.score,
        "areas": [
            {"instances": area.instances, "phrases": [[phrase.text for phrase in group] for group in area.groups]}
            for area in link.areas
        ],
        "evidence": [{"phrase": text, "sentence": sentence} for text, sentence in evidence],
        "rules": [attrs.asdict(rule) for rule in link.rules],
    }


def _link_xml(link: Link, rank: int) -> Iterator[str]:
    yield f'  <paraphrase rank="{rank}" score="{link.score}">\n   <link>\n'
    for cluster in link.clusters:
        inverse = ' inverse="true"' * cluster.inverse
        yield f'    <cluster id="{escape(cluster.keyword)}"{inverse}{_verdict(cluster.correct)} />\n'
    yield "   </link>\n"
    for area in link.areas:
        yield "   <sublink>\n"
        for left, right in area.instances:
            yield f'    <instance left="{escape(left)}" right="{escape(right)}" />\n'
        for group in area.groups:
            for phrase in group:
                yield f'    <pattern value="{escape(phrase.text)}"{_verdict(phrase.correct)}>\n'
                for seen in phrase.evidence:
                    yield f'     <evidence start="{seen.start}" end="{seen.end}">{escape(seen.sentence)}</evidence>\n'
                yield "    </pattern>\n"
            yield "    <separator />\n"
        yield "   </sublink>\n"
    for rule in link.rules:
        phrases = f'premise="{escape(rule.premise)}" conclusion="{escape(rule.conclusion)}"'
        yield f'   <rule {phrases} direction="{rule.direction}" />\n'
    yield "  </paraphrase>\n"


def _verdict(correct: bool | None) -> str:
    return "" if correct is None else f' correct="{str(correct).lower()}"'


@attrs.frozen
class _Reader:
    file: TextFile

    def domain(self, element: Element) -> Domain:
        name = required(element, "id", self.file)
        left, found, right = name.partition(BETWEEN_TYPES if BETWEEN_TYPES in name else "-")
        if not found:
            raise SemsimError(f"{self.file}: the domain {name!r} is not two types, as in 'PERSON - ORG'")
        return left.strip(), right.strip()

    def link(self, element: Element, domain: Domain) -> Link:
        clusters = [
            Cluster(required(each, "id", self.file), bool(self.truth(each, "inverse")), self.truth(each, "correct"))
            for each in element.iter("cluster")
        ]
        areas = [self.area(each, len(clusters)) for each in element.iter("sublink")]
        rules = [self.rule(each) for each in element.iter("rule")]
        return Link(domain, clusters, areas, self.number(element, "score", 0.0), rules)

    def rule(self, element: Element) -> Rule:
        given = required(element, "direction", self.file)
        for direction in ARROWS:
            if direction == given:
                premise, conclusion = (required(element, name, self.file) for name in ("premise", "conclusion"))
                return Rule(premise, conclusion, direction)
        raise SemsimError(f"{self.file}: `direction` must be {' or '.join(ARROWS)}, not {given!r}")

    def area(self, element: Element, cluster_count: int) -> Area:
        area = Area([], [[] for _ in range(cluster_count)])
        group = 0
        for child in element:
            if child.tag == "instance":
                area.instances.append((required(child, "left", self.file), required(child, "right", self.file)))
            elif child.tag == "separator":
                group += 1
            elif child.tag == "pattern":
                phrase = self.phrase(child)
                if group >= cluster_count:
                    raise SemsimError(f"{self.file}: the link has no <cluster> for the pattern {phrase.text!r}")
                area.groups[group].append(phrase)
        return area

    def phrase(self, element: Element) -> Phrase:
        evidence = [
            Evidence(each.text or "", int(self.number(each, "start", 0)), int(self.number(each, "end", 0)))
            for each in element.iter("evidence")
        ]
        return Phrase(required(element, "value", self.file).strip(), evidence, self.truth(element, "correct"))

    def truth(self, element: Element, attribute: str) -> bool | None:
        value = element.get(attribute, "")
        try:
            return TRUTH[value.strip().lower()]
        except KeyError:
            raise SemsimError(f"{self.file}: `{attribute}` must be true or false, not {value!r}") from None

    def number(self, element: Element, attribute: str, default: float) -> float:
        if attribute not in element.attrib:
            return default
        try:
            number = float(element.attrib[attribute])
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise SemsimError(f"{self.file}: `{attribute}` must be a number, not {element.get(attribute)!r}")
        return number
