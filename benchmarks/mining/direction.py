"""How often `ledir` finds the direction of the one-way pairs of Levy and Dagan (2016), as Holt (2018) relabelled them.

    python benchmarks/mining/direction.py PAIRS.txt CORPUS...

A pair is one-way if its row is True and the reversed row is False. Each pair of predicates counts once, and one that
is one-way in both directions, with different arguments, is left out.
"""

import sys
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

from semsim.context import Context
from semsim.mining.job import MiningJob
from semsim.recipes.building import build_options
from semsim_builtin.miners.ledir.arguments import Arguments
from semsim_builtin.miners.ledir.refiner import Ledir


def one_way_pairs(path: Path) -> list[tuple[str, str]]:
    """The premise and the conclusion. The premise has a `*` if its arguments are the other way round."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    holds = {(premise, conclusion): label == "True" for conclusion, premise, label in rows}
    pairs: dict[tuple[str, str], bool] = {}
    for (premise, conclusion), is_true in holds.items():
        if is_true and holds.get((conclusion, premise)) is False:
            (x, specific, y), (u, general, v) = (
                [part.strip() for part in each.split(",")] for each in (premise, conclusion)
            )
            pairs.setdefault((specific, general), is_alike(x, v) or is_alike(y, u))
    return [("*" * swapped + one, other) for (one, other), swapped in pairs.items() if (other, one) not in pairs]


def is_alike(one: str, other: str) -> bool:
    return one.rpartition(" ")[2][:4] == other.rpartition(" ")[2][:4]


def report(name: str, margins: list[float], total: int) -> None:
    """A margin is positive where the direction is right, and 0 where none is given."""
    right, decided = sum(margin > 0 for margin in margins), sum(margin != 0 for margin in margins)
    low, high = binomtest(right, decided).proportion_ci(method="wilson")
    print(f"| {name} | {decided} ({decided / total:.0%}) | {right / decided:.1%} | {low:.0%}-{high:.0%} |")


def measure(pairs: list[tuple[str, str]], arguments: Arguments, ledir: Ledir) -> None:
    found = [(one, other, arguments.of(one, ()), arguments.of(other, ())) for one, other in pairs]
    covered = [(row, rule) for row in found if (rule := ledir.rule(*row))]
    print(f"{len(pairs)} one-way pairs, {len(covered)} covered:", dict(Counter(rule.direction for _, rule in covered)))
    print("| method | pairs decided | right | 95% interval |")
    verdicts = [1 if rule.premise == row[0] else -1 for row, rule in covered if rule.direction == "one-way"]
    report("ledir", verdicts, len(pairs))
    report("ledir, always deciding", [other.size - one.size for (_, _, one, other), _ in covered], len(pairs))
    report("the more frequent is the general", [other.uses - one.uses for (_, _, one, other), _ in covered], len(pairs))
    report(
        "the shorter is the general", [len(one.lstrip("*")) - len(other) for (one, other, *_), _ in covered], len(pairs)
    )


if __name__ == "__main__":
    context, refiner = Context(), Ledir()
    recipe = {"corpus": sys.argv[2:], "language": "en", "threads": 1, "miner": "dirt"}  # it spares finding couples
    job = build_options(MiningJob, recipe, context.registry)
    material = job._material(*job._tagged(context), context)
    measure(one_way_pairs(Path(sys.argv[1])), Arguments(material, refiner.classes), refiner)
