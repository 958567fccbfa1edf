"""What a mining run reports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from semsim.mining.entity_types import NUMERIC_TYPES
from semsim.mining.links import ARROWS, Link
from semsim.mining.material import Material
from semsim.reporting.sections import Group, GroupList, Member, Section, Table

BEST_SHOWN = 15
MOST_IN_REPORT = 5000
PHRASES_IN_REPORT = 20


def mining_results(material: Material, links: Sequence[Link]) -> dict[str, Any]:
    couples = Counter(couple.domain for couple in material.couples)
    linked = Counter(link.domain for link in links)
    return {
        "language": material.language.code,
        "tokens": len(material.text),
        "couples": len(material.couples),
        "links": len(links),
        "links_between_names": sum(NUMERIC_TYPES.isdisjoint(link.domain) for link in links if couples),
        "rules": dict(Counter(rule.direction for link in links for rule in link.rules)),
        "phrases": len({phrase for link in links for phrase in link.phrases}),
        "steps": [{"step": step.name, "left": step.count} for step in material.funnel.steps],
        "domains": [{"domain": domain, "couples": couples[domain], "links": n} for domain, n in linked.most_common()],
        "shortfall": None if links else material.funnel.shortfall(),
    }


def headline(results: dict[str, Any]) -> dict[str, float]:
    return {
        "links": results["links"],
        "between names": results["links_between_names"],
        "phrases": results["phrases"],
        "domains": len(results["domains"]),
        "couples": results["couples"],
    }


def mining_sections(results: dict[str, Any], links: Sequence[Link]) -> list[Section]:
    steps = [[step["step"], f"{step['left']:,}"] for step in results["steps"]]
    funnel = Table("What each step left", ["step", "left"], steps, results["shortfall"] or "")
    if not links:
        return [funnel]
    best = [[str(link), f"{link.score:.3g}"] for link in links[:BEST_SHOWN]]
    domains = [[" - ".join(row["domain"]), f"{row['couples']:,}", f"{row['links']:,}"] for row in results["domains"]]
    caption = "A phrase with * has its entities the other way round."
    cut = f" These are the best {MOST_IN_REPORT:,} of {len(links):,} links." * (len(links) > MOST_IN_REPORT)
    rules = [[str(rule)] for kind in ARROWS for link in links for rule in link.rules if rule.direction == kind]
    counts = ", ".join(f"{count:,} {direction}" for direction, count in results["rules"].items())
    return [
        funnel,
        Table("Best links", ["phrases", "score"], best, caption),
        *(
            [Table("Best rules, one-way first", ["rule"], rules[:BEST_SHOWN], f"All rules: {counts}.")]
            if counts
            else []
        ),
        GroupList("Paraphrases", [_group(link) for link in links[:MOST_IN_REPORT]], caption + cut),
        Table("Domains", ["domain", "couples", "links"], domains, detail=True),
    ]


def _group(link: Link) -> Group:
    sentences: dict[str, dict[str, None]] = {text: {} for text in link.phrases}
    for area in link.areas:
        for phrase in area.phrases:
            sentences[phrase.text].update(dict.fromkeys(seen.sentence for seen in phrase.evidence))
    shown = sorted(sentences, key=lambda text: not sentences[text])[:PHRASES_IN_REPORT]
    more = f", {len(sentences) - len(shown):,} more phrases" * (len(sentences) > len(shown))
    members = [Member(text, _implied(text, link), list(sentences[text])) for text in shown]
    return Group(" ~ ".join(map(str, link.clusters)), members, f"{' - '.join(link.domain)}, {link.score:.3g}{more}")


def _implied(phrase: str, link: Link) -> str:
    return ", ".join(f"{ARROWS[rule.direction]} {rule.conclusion}" for rule in link.rules if rule.premise == phrase)
