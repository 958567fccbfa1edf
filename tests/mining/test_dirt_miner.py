import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import semsim
from semsim import SemsimError
from semsim.mining.tagged import Arc, TaggedText, Token
from semsim_builtin.miners.dirt import similarity

TAGS = {"N": "NOUN", "V": "VERB", "P": "ADP", "D": "DET", "X": "AUX", "R": "PRON"}
SOLVES = "{}/N/2/nsubj solved:solve/V/0/root {}/N/2/obj"
EATS = "{}/N/2/nsubj ate:eat/V/0/root {}/N/2/obj"


@pytest.fixture
def dirt(tmp_path):
    """Mines sentences whose words are written as `form:lemma/tag/head/relation`."""

    def run(sentences, **options):
        lines = []
        for sentence in sentences:
            for at, word in enumerate(sentence.split(), 1):
                spelling, tag, head, relation = word.split("/")
                form, _, lemma = spelling.partition(":")
                lines.append(f"{at}\t{form}\t{lemma or form}\t{TAGS[tag]}\t_\t_\t{head}\t{relation}\t_\t_")
            lines.append("")
        (tmp_path / "a.conllu").write_text("\n".join(lines), encoding="utf-8")
        overrides = {"language": "en", "miner": {"dirt": {"min_instances": 1, **options}}}
        return semsim.run("paraphrases-dirt", corpus=tmp_path / "a.conllu", overrides=overrides)

    return run


def test_a_worked_case(dirt):
    fixes = SOLVES.replace("solved:solve", "fixed:fix")
    solved = [SOLVES.format("team", "crisis"), SOLVES.format("judge", "dispute")]
    (link,) = dirt([*solved, fixes.format("team", "crisis"), EATS.format("cat", "fish")])
    # Of 8 fillers, mi is ln(8 / (2 * 2)) for team with solve, ln(8 / 2) for judge, and ln(8 / 2) for team with fix.
    assert link.score == pytest.approx((math.log(2) + math.log(4)) / (math.log(2) + 2 * math.log(4)), abs=1e-4)
    assert set(link.phrases) == {"NOUN solve NOUN", "NOUN fix NOUN"}
    assert link.areas[0].instances == [("team", "crisis")]


@pytest.mark.parametrize(
    ("sentence", "phrase", "inverse"),
    [
        (
            "team/N/2/nsubj found:find/V/0/root a/D/4/det solution/N/2/obj to/P/6/case crisis/N/4/nmod",
            "NOUN find solution to NOUN",
            False,
        ),
        (
            "team/N/2/nsubj found:find/V/0/ROOT a/D/4/det solution/N/2/dobj to/P/4/prep crisis/N/5/pobj",
            "NOUN find solution to NOUN",
            False,
        ),
        (
            "crisis/N/3/nsubj:pass was:be/X/3/aux:pass ended:end/V/0/root by/P/5/case team/N/3/obl:agent",
            "NOUN be ended by NOUN",
            True,
        ),
        (
            "crisis/N/3/nsubjpass was:be/X/3/auxpass ended:end/V/0/ROOT by/P/3/agent team/N/4/pobj",
            "NOUN be ended by NOUN",
            True,
        ),
        ("team/N/2/nsubj tried:try/V/0/root to/P/4/mark end/V/2/xcomp crisis/N/4/obj", "NOUN try to end NOUN", False),
        ("team/N/2/nsubj ironed:iron/V/0/root out/P/2/prt crisis/N/2/dobj", "NOUN iron out NOUN", False),
        ("team/N/0/root which/R/3/nsubj ended:end/V/1/acl:relcl crisis/N/3/obj", "NOUN end NOUN", False),
    ],
)
def test_paths_in_both_label_sets(dirt, sentence, phrase, inverse):
    (link,) = dirt([SOLVES.format("team", "crisis"), sentence, EATS.format("cat", "fish")], min_score=0.9)
    assert {text.lstrip("*") for text in link.phrases} == {"NOUN solve NOUN", phrase}
    assert link.clusters[1].inverse == link.phrases[1].startswith("*") == inverse
    for seen in (phrase.evidence[0] for phrase in link.areas[0].phrases):
        assert seen.sentence[seen.start : seen.end] == seen.sentence


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=30))
def test_scores_follow_the_definition(triples):
    cells = Counter(cell for path, x, y in triples for cell in ((2 * path, x), (2 * path + 1, y)))
    counts = np.array([[cells[slot, word] for word in range(6)] for slot in range(10)], float)

    def mi(slot):
        ratios = {
            w: counts[slot, w] * counts.sum() / (counts[slot].sum() * counts[:, w].sum()) for s, w in cells if s == slot
        }
        return {word: math.log(ratio) for word, ratio in ratios.items() if ratio > 1}

    def sim(s, t):
        shared = sum(mi(s)[word] + mi(t)[word] for word in mi(s).keys() & mi(t).keys())
        return shared and shared / (sum(mi(s).values()) + sum(mi(t).values()))

    expected = {
        (p, q): math.sqrt(max(sim(2 * p, 2 * q + flip) * sim(2 * p + 1, 2 * q + 1 - flip) for flip in (0, 1)))
        for p, q in combinations(range(5), 2)
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "CELLS_AT_A_TIME", 40)
        found = list(similarity.similar_paths(sparse.csr_array(counts), np.arange(5), 1e-6))
    assert len(found) == sum(score > 0 for score in expected.values())
    assert [pair.score for pair in found] == pytest.approx([expected[pair[:2]] for pair in found], abs=1e-5)


def test_trees_survive_joining_and_saving(tmp_path):
    words = [Token("a", "a"), Token("b", "b")]
    parsed = TaggedText.of_trees([(words, [Arc(1, "nsubj"), Arc(0, "root")])])
    TaggedText.joined([TaggedText.of_sentences([words]), parsed]).save(tmp_path / "text")
    parse = TaggedText.load(tmp_path / "text").parse
    assert [parse.arcs[at] for at in parse.ids] == [(0, "")] * 4 + [(1, "nsubj"), (0, "root"), (0, "")]


def test_what_it_cannot_mine(dirt):
    with pytest.raises(SemsimError, match=r"needs dependency trees.*tagger.spacy.parse=true"):
        semsim.run("paraphrases-dirt", corpus=iter(["Acme bought Zeta."]), overrides={"language": "en"})
    with pytest.raises(SemsimError, match="sentence 1: the HEAD '9' is not one of its words"):
        dirt(["cat/N/9/nsubj"])
    assert not dirt(["cat/N/0/root"])
    assert not dirt(["cat/N/2/obj dog/V/1/obj"])


def test_sentences_that_run_together_are_refused(tmp_path):
    rows = "1\tcats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\teat\teat\tVERB\t_\t_\t0\troot\t_\t_\n"
    (path := tmp_path / "joined.conllu").write_text(rows * 2)
    with pytest.raises(SemsimError, match="sentence 1: word numbers repeat"):
        semsim.run("paraphrases-dirt", corpus=path, overrides={"language": "en"})


def test_the_demo(cli, tmp_path):
    cli("run", "paraphrases-dirt", "--out", tmp_path)
    best = cli("paraphrases", tmp_path, "NOUN buy NOUN", "--top", 3).stdout
    assert all(text in best for text in ("NOUN acquire NOUN", "NOUN purchase NOUN", "*NOUN be sold to NOUN"))


def test_raw_text_parsed_by_spacy():
    pytest.importorskip("en_core_web_sm")
    texts = iter(["The team solved the crisis.", "The crisis was ended by the team.", "The cat ate a fish."])
    overrides = {"language": "en", "tagger.spacy.parse": True, "miner.dirt.min_instances": 1}
    (found,) = semsim.run("paraphrases-dirt", corpus=texts, overrides=overrides).paraphrases("solve")
    assert found.phrase == "*NOUN be ended by NOUN"
