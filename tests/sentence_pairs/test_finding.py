import json
import math
import random

import numpy as np
import pytest
from pytest import approx

from semsim import SemsimError
from semsim.sentence_pairs import PairClassifier
from semsim.sentence_pairs.articles import Sentences
from semsim.sentence_pairs.batch import Lexicon
from semsim.sentence_pairs.candidates import PARTNERS, Bags, Closeness, candidates

BOUGHT, ACQUIRED = "Orbex bought Talmon for 40 million.", "Talmon was acquired by Orbex for 40 million."
FIRST = f"Rain fell on the hills all day. {BOUGHT}\n\nAll rights are reserved by the paper."
SECOND = f"{ACQUIRED} Nobody saw the match in town.\n\nAll rights are reserved by the paper!"
LOOSE = {"min_cosine": 0.1, "min_words": 4}


@pytest.fixture(scope="module")
def classifier(demo_run):
    return PairClassifier.open(demo_run)


def picked(texts, **options):
    sentences = Sentences.of(("", text) for text in texts)
    wanted = Closeness(**{"min_cosine": 0, "min_changes": 1} | options)
    return candidates(sentences, Bags.of(sentences, Lexicon("en", None), 4), wanted)


def test_sentences():
    sentences = Sentences.of([("a", 'Mr. Lee left the U.S. "It is over." A title\nNext line'), ("b", ""), ("c", "Go.")])
    texts = ['Mr. Lee left the U.S. "It is over."', "A title", "Next line", "Go."]
    assert [sentences[at] for at in range(len(sentences))] == texts
    assert sentences.article.tolist() == [0, 0, 0, 2]
    assert sentences.characters().tolist() == list(map(len, texts))


def test_cosine_and_changes_by_hand():
    texts = ["a b c d", "a b c e f", "g h i j"]
    shared, own = math.log(4 / 2.5) ** 2, math.log(4 / 1.5) ** 2
    pairs, cosines = picked(texts, min_changes=3)
    assert pairs.tolist() == [[0, 1]]
    assert cosines == approx([3 * shared / math.sqrt((3 * shared + own) * (3 * shared + 2 * own))])
    assert not len(picked(texts, min_changes=4)[0])
    assert not len(picked(["\n".join(texts), "z"])[0])


def test_a_long_passage_in_both_makes_a_copy():
    texts = ["z y x w", "x a b c d e y", "q r “A b c, d” s e"]
    assert picked(texts, max_copied=4)[0].tolist() == [[0, 1], [1, 2]]
    assert picked(texts, max_copied=3)[0].tolist() == [[0, 1]]


def test_planted_pairs_are_found_among_many():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(3000)]
    originals = [rng.sample(words, 15) for _ in range(1000)]
    rewritten = [rng.sample(sentence, 11) + rng.sample(words, 4) for sentence in originals]
    pairs, _ = picked(map(" ".join, originals + rewritten), min_cosine=0.4)
    assert (pairs[:, 1] - pairs[:, 0] == 1000).all()
    assert len(pairs) > 980


def test_sentences_that_are_all_alike_do_not_make_all_pairs():
    pairs, _ = picked(f"the index closed at {number} points" for number in range(2000))
    assert len(np.unique(pairs)) == 2000
    assert len(pairs) <= PARTNERS * 2000


def test_texts_in_python(classifier):
    (match,) = classifier.find({"post": FIRST, "herald": SECOND}, **LOOSE)
    assert match == (approx(classifier.probability(BOUGHT, ACQUIRED)), BOUGHT, ACQUIRED, "post", "herald")
    assert classifier.find([FIRST, SECOND], **LOOSE)[0][3:] == ("0", "1")
    assert classifier.find([FIRST, SECOND], threshold=1, **LOOSE) == classifier.find(["Hi there.", "..."]) == []
    with pytest.raises(SemsimError, match="only one"):
        classifier.find([FIRST])


def test_what_an_article_is(demo_run, cli, tmp_path):
    def found(*arguments):
        lines = cli(
            "sentences", "find", demo_run, *arguments, "--min-cosine", 0.1, "--min-words", 4, "--json"
        ).stdout.splitlines()
        return [json.loads(line)["second_article"].removeprefix(f"{tmp_path}/") for line in lines]

    (both := tmp_path / "both.txt").write_text(f"{FIRST}\n\n{SECOND}")
    (other := tmp_path / "other.txt").write_text("Nothing else has happened today.")
    records = tmp_path / "news.jsonl"
    records.write_text("".join(json.dumps({"body": text}) + "\n" for text in (FIRST, SECOND)))
    assert found(both) == ["both.txt#3"]
    assert found(both, "--article", "line") == ["both.txt#5"]
    assert found(both, other) == []
    assert found(records, "--text-field", "body") == ["news.jsonl#2"]
