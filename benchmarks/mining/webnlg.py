"""Pairwise precision and recall against WebNLG's gold relations, from its one-triple texts and gold mentions.

    python benchmarks/mining/webnlg.py DATA

A phrase's relation is the one that most of its texts have, with the direction. A pair of phrases is right if
they have the same relation. Recall is over all such pairs, and over those whose phrases are each seen twice.
"""

import csv
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import semsim
from semsim.mining.tagged import spelt
from semsim_builtin.taggers.capitals.words import split_words

MAX_CONTEXT = 7
NO_LIMITS = {"min_count": 1, "min_domain": 1, "min_cluster": 1}
MINERS = {
    "ranked": {"ranked": {"training": {"threads": 1}}},
    "ranked, min_score 0.6": {"ranked": {"min_score": 0.6, "training": {"threads": 1}}},
    "thesis": "thesis",
    "thesis, no size limits": {"thesis": NO_LIMITS},
    "sekine": "sekine",
    "sekine, no size limits": {"sekine": NO_LIMITS},
}


def write_corpus(table: Path, corpus: Path) -> dict[str, Counter[tuple[str, bool]]]:
    """Write the texts as a column file, and return each phrase's relations, with whether the subject is first."""
    relations: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    with table.open(encoding="utf-8") as rows, corpus.open("w", encoding="utf-8") as out:
        for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
            template = row["template"]
            if template.count("AGENT-1") != 1 or template.count("PATIENT-1") != 1 or "BRIDGE" in template:
                continue
            words = [word for word in split_words(template, "en")[:] if word.form]
            entities = {"AGENT-1": row["subject"], "PATIENT-1": row["object"]}
            places = [at for at, word in enumerate(words) if word.form in entities]
            for word in words:
                name = "_".join(entities.get(word.form, "").split())
                out.write(f"{name}\t{name}\tB-THING\n" if name else f"{word.form}\t{word.lemma}\tO\n")
            out.write("\n")
            if len(places) == 2 and 1 <= places[1] - places[0] - 1 <= MAX_CONTEXT:
                phrase = f"THING {spelt(words[places[0] + 1 : places[1]])} THING".lower()
                relations[phrase][row["relation"], words[places[0]].form == "AGENT-1"] += 1
    return relations


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "webnlg.conll")
        relations = write_corpus(data / "en/relations/webnlg_single_triple.tsv", corpus)
        gold = {phrase: counts.most_common(1)[0][0] for phrase, counts in relations.items()}
        wanted = {frozenset(pair) for pair in combinations(gold, 2) if gold[pair[0]][0] == gold[pair[1]][0]}
        repeated = {pair for pair in wanted if all(relations[phrase].total() > 1 for phrase in pair)}
        print(f"{len(gold):,} phrases, {len(wanted):,} gold pairs, {len(repeated):,} of repeated phrases")
        for name, miner in MINERS.items():
            found, across = {}, set()
            links = semsim.run("paraphrases", corpus, overrides={"miner": miner, "max_context": MAX_CONTEXT})
            for area in (area for link in links for area in link.areas):
                phrases = {phrase.text.lower(): at for at, group in enumerate(area.groups) for phrase in group}
                for one, other in combinations(phrases, 2):
                    pair = one.lstrip("*"), other.lstrip("*")
                    if pair[0] != pair[1] and all(phrase in gold for phrase in pair):
                        (relation, is_forward), is_swapped = gold[pair[0]], (one[0] == "*") != (other[0] == "*")
                        found[frozenset(pair)] = gold[pair[1]] == (relation, is_forward != is_swapped)
                        across.update([frozenset(pair)] * (phrases[one] != phrases[other]))
            right = {pair for pair, is_right in found.items() if is_right}
            print(
                f"{name}: {len(found):,} pairs, precision {len(right) / max(len(found), 1):.1%}, recall "
                f"{len(right) / len(wanted):.1%}, of repeated phrases {len(right & repeated) / len(repeated):.1%}; "
                f"{len(across):,} of different keywords, precision {len(right & across) / max(len(across), 1):.1%}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
