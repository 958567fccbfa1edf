"""Stage 1 against a slow version that recomputes everything from the definitions at every step."""

import random
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.corpus import encoded
from semsim_builtin.stemmers.hps.clusters import cluster, find_candidates, stem_pairs
from semsim_builtin.stemmers.hps.counting import count_bigrams, count_forms


def similarity(a, b, max_suffix=3):
    prefix, longer = max(n for n in range(len(a) + 1) if b.startswith(a[:n])), max(len(a), len(b))
    return prefix / longer if min(len(a), len(b)) >= 4 and prefix >= 3 and longer - prefix <= max_suffix else 0


def plain_bigrams(lines, min_word_count, min_count):
    counts = Counter(word for line in lines for word in line)
    frequent = {word for word in counts if counts[word] >= min_word_count} | {"^"}
    pairs = Counter(pair for line in lines for pair in pairwise(["^", *line]) if set(pair) <= frequent)
    return {pair: count for pair, count in pairs.items() if count >= min_count}


def information(bigrams, clusters):
    index = {word: at for at, members in enumerate([*clusters, ("^",)]) for word in members}
    joint = np.zeros((len(clusters) + 1,) * 2)
    for (a, b), count in bigrams.items():
        joint[index[a], index[b]] += count
    joint /= joint.sum()
    independent, seen = np.outer(joint.sum(1), joint.sum(0)), joint > 0
    return np.sum(joint[seen] * np.log2(joint[seen] / independent[seen]))


def plain_clusters(words, bigrams):
    def linkage(pair):
        return min(similarity(a, b) for a, b in product(*pair))

    def candidates(allowed):
        return [pair for pair in combinations(clusters, 2) if {*pair[0], *pair[1]} <= allowed and linkage(pair) >= 0.65]

    def merged(pair):
        return sorted([*(members for members in clusters if members not in pair), tuple(sorted(pair[0] + pair[1]))])

    clusters = [(word,) for word in words]
    with_context = {word for word in words if sum(n for (a, _), n in bigrams.items() if a == word) >= 10}
    for _ in range(len(with_context) // 2):
        now = information(bigrams, clusters)
        if pairs := candidates(with_context):
            clusters = merged(max(pairs, key=lambda p: linkage(p) / max(now - information(bigrams, merged(p)), 1e-12)))
    while pairs := candidates(set(words)):
        clusters = merged(max(pairs, key=linkage))
    return clusters


def random_lines(seed):
    rng = random.Random(seed)
    words = sorted({"stroj" + "".join(rng.choices("aby", k=rng.randint(0, 3))) for _ in range(80)})
    weights = [rng.random() ** 2 for _ in words]
    return [rng.choices(words, weights, k=rng.randint(1, 8)) for _ in range(150)]


@pytest.mark.parametrize("seed", range(8))
def test_clusters_are_those_of_the_definition(encode, seed):
    lines = random_lines(seed)
    corpus = encode(lines)
    forms = count_forms(corpus, 5)
    leaders = cluster(find_candidates(forms.words, 0.65, 3), count_bigrams(corpus, forms, 10, 2), 10)
    found = [tuple(np.array(forms.words)[leaders == leader]) for leader in np.unique(leaders)]
    assert found == plain_clusters(forms.words, plain_bigrams(lines, 10, 2))


@pytest.mark.parametrize("block_tokens", [3, 1 << 20])
def test_bigrams_fold_case_and_span_blocks_but_not_lines(encode, monkeypatch, block_tokens):
    monkeypatch.setattr(encoded, "BLOCK_TOKENS", block_tokens)
    lines = random_lines(0)
    corpus = encode([[word.title() if at % 3 else word for word in line] for at, line in enumerate(lines)])
    forms = count_forms(corpus, 5)
    names = [*forms.words, "^"]
    found = {(names[a], names[b]): count for (a, b), count in count_bigrams(corpus, forms, 10, 2).todok().items()}
    assert found == plain_bigrams(lines, 10, 2)


@given(
    st.sets(st.builds(str.__add__, st.sampled_from(["", "ab", "abč"]), st.text("ač", min_size=1, max_size=6))),
    st.sampled_from([0.1, 0.65, 0.75, 1]),
    st.integers(1, 5),
)
def test_candidates_are_all_similar_pairs(words, threshold, max_suffix):
    words = sorted(words)
    found = find_candidates(words, threshold, max_suffix)
    every = [(a, b, similarity(a, b, max_suffix)) for a, b in combinations(words, 2)]
    assert [(words[a], words[b], value) for (a, b), value in zip(found.ends, found.similarities, strict=True)] == [
        pair for pair in every if pair[2] >= threshold
    ]


def test_a_lone_word_joins_the_cluster_whose_stem_it_is():
    words = ["a", "rok", "roku", "roky", "sám"]
    assert stem_pairs(words, np.array([0, 1, 2, 2, 4])) == [("rok", ""), ("rok", "u"), ("rok", "y")]
