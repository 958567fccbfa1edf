"""The compiled trainer against plain numpy."""

import heapq
import os
import subprocess
import sys
from collections import defaultdict

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_expit

from semsim.embeddings.pieces import Pieces
from semsim_builtin.trainers.sgd.answers import answers_of, huffman_paths
from semsim_builtin.trainers.sgd.binding import MOST_LABELS
from semsim_builtin.trainers.sgd.descent import GROUP
from semsim_builtin.trainers.sgd.inputs import FULL_STEP_PIECES
from semsim_builtin.trainers.sgd.noise import draw_noise, noise_of
from semsim_builtin.trainers.sgd.products import BLOCK

MODES = [(objective, loss) for objective in ("skipgram", "cbow") for loss in ("negative", "hierarchical")]


def row(ragged, index):
    return ragged[1][ragged[0][index] : ragged[0][index + 1]]


def sides(bench, examples, example):
    """The positions of an example's inputs, and how much it predicts each other position."""
    centre, window = examples.centres[example], bench.training.window
    context = [at for at in range(examples.firsts[example], examples.stops[example]) if at != centre]
    if bench.training.objective == "cbow":
        return context, {centre: 1.0} if context else {}
    if bench.training.loss == "negative":
        return [centre], {at: (window + 1 - abs(at - centre)) / window for at in context}
    return [centre], {at: 1.0 for at in context if abs(at - centre) <= examples.radii[at]}


def input_rows(bench, word):
    return [(placed, row((placed.table.pieces.starts, placed.table.pieces.ids), word)) for placed in bench.step.inputs]


def compose(bench, weights, words):
    hidden = np.zeros(bench.step.width)
    for word in words:
        for placed, ids in input_rows(bench, word):
            hidden[placed.columns] += weights[placed.table.name][ids].sum(axis=0) / len(words)
    return hidden


def hand_back(bench, weights, words, change):
    for word in words:
        for placed, ids in input_rows(bench, word):
            np.add.at(weights[placed.table.name], ids, change[placed.columns] * min(1, FULL_STEP_PIECES / len(ids)))


def block_labels(bench, examples, targets, block):
    """{output row: counts of [no, yes] for each example}, in the order of training."""
    members = range(block * BLOCK, min((block + 1) * BLOCK, len(examples.centres)))
    predicted = [sides(bench, examples, example)[1] for example in members]
    skipgram = bench.training.objective == "skipgram"
    span = range(examples.firsts[members[0]], examples.stops[members[-1]]) if skipgram else examples.centres[members]
    negatives = targets.negatives
    draws = range(negatives.starts[block], negatives.starts[block] + negatives.counts[block])
    labels = defaultdict(lambda: np.zeros((2, len(members))))
    for number, position in enumerate(span):
        shares = np.array([shares.get(position, 0) for shares in predicted])
        for code in row(targets.answers, position) if shares.any() else []:
            labels[code // 2][code % 2] += shares
        for draw in draws[: -(-len(draws) * (number + 1) // len(span))]:
            labels[negatives.rows[draw]][0] += 0
    predictions = np.array([sum(shares.values()) for shares in predicted])
    for draw in draws:
        no, yes = labels[negatives.rows[draw]]
        no += negatives.weights[draw] * negatives.wanted / len(draws) * np.maximum(predictions - yes, 0)
    return members, labels


def numpy_chunk(bench, chunk):
    weights, loss = bench.copy_of_weights(), 0
    outputs = np.concatenate([weights[table.name] for table in bench.step.outputs])
    most = MOST_LABELS[bench.training.objective, bench.training.loss]
    examples, _ = bench.train.examples(chunk)
    targets = bench.train.targets(examples, chunk)
    for block in range(len(targets.negatives.counts)):
        members, labels = block_labels(bench, examples, targets, block)
        words = [examples.words[sides(bench, examples, example)[0]] for example in members]
        hidden = first = np.array([compose(bench, weights, inputs) for inputs in words])
        pairs, groups = (len(labels) + 1) // 2, -(-len(labels) // GROUP)
        for group in range(groups):
            rows = list(labels)[2 * (pairs * group // groups) : 2 * (pairs * (group + 1) // groups)]
            no, yes = np.stack([labels[output] for output in rows], axis=1)
            scores = outputs[rows] @ hidden.T
            loss -= (yes * log_expit(scores) + no * log_expit(-scores)).sum()
            errors = chunk.rate * (yes * expit(-scores) - no * expit(scores))
            errors *= most / np.maximum((yes + no).sum(axis=1, keepdims=True), most)
            hidden, outputs[rows] = hidden + errors.T @ outputs[rows], outputs[rows] + errors @ hidden
        for inputs, change in zip(words, hidden - first, strict=True):
            hand_back(bench, weights, inputs, change)
    stops = np.cumsum([len(table.pieces) for table in bench.step.outputs])
    weights |= zip([table.name for table in bench.step.outputs], np.split(outputs, stops), strict=False)
    return weights, loss


def check_a_chunk(bench):
    chunk = attrs.evolve(bench.schedule[0], slices=np.array([[700, 790], [5, 6], [100, 163]]))
    before = bench.copy_of_weights()
    expected, loss = numpy_chunk(bench, chunk)
    assert bench.train(chunk).loss == pytest.approx(loss, rel=1e-4)
    for name, table in bench.weights.items():
        change = expected[name] - before[name]
        assert np.abs(change).max() > 1e-4
        np.testing.assert_allclose(table - before[name], change, atol=1e-6 + 2e-4 * np.abs(change).max())


@pytest.mark.parametrize(("objective", "loss"), MODES)
@pytest.mark.parametrize("recipe", ["word2vec", "wordgramprojected", "ngramonly", "wordgramcomplete"])
def test_a_chunk_matches_numpy(bench, zipf_corpus, recipe, objective, loss):
    options = {"model.dim": 37, "training": {"objective": objective, "loss": loss, "sample": 0.01}}
    check_a_chunk(bench(recipe, zipf_corpus, options))


@pytest.mark.parametrize(("objective", "loss"), MODES)
@pytest.mark.parametrize(
    ("dim", "window", "negative"), [(2, 1, 1), (7, 2, 40), (16, 33, 3), (32, 500, 17), (301, 5, 5), (9, 3, 700)]
)
def test_any_size_matches_numpy(bench, zipf_corpus, dim, window, negative, objective, loss):
    training = {"objective": objective, "loss": loss, "window": window, "negative": negative, "sample": 0.01}
    check_a_chunk(bench("wordgramprojected", zipf_corpus, {"model.dim": dim, "training": training}))


@pytest.mark.parametrize("lanes", [4, 16])
def test_other_processors_match_numpy(lanes, tmp_path):
    """Code for the registers of SSE or NEON, and of AVX-512, compiled for a processor with no extensions."""
    script = (
        "import sys, pytest, semsim_builtin.trainers.sgd.simd as simd;"
        f"simd.LANES = {lanes};"
        f"sys.exit(pytest.main([{__file__!r}, '-k', 'test_a_chunk and projected', '-p', 'no:cacheprovider',"
        f" '--basetemp', {str(tmp_path / 'work')!r}]))"
    )
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert result.returncode == 0 and "4 passed" in result.stdout, result.stdout


def test_the_mean_step_is_the_gradient_of_word2vec(bench, zipf_corpus):
    """Fading windows, shared negatives and their weights change the noise, not what is optimised."""
    window, negative, rate = 4, 3, 1e-4
    options = {"model.dim": 8, "training": {"window": window, "negative": negative, "sample": 0, "min_count": 1}}
    bench = bench("word2vec", zipf_corpus, options)
    inputs, outputs = bench.copy_of_weights().values()
    pairs = np.zeros((len(inputs), len(outputs)))
    tokens = bench.corpus.tokens[: np.flatnonzero(bench.corpus.tokens < 0)[15]]
    for line in np.split(tokens, np.flatnonzero(tokens < 0)):
        words = bench.vocabulary.index_of_id[line[line >= 0]]
        for radius in range(1, window + 1):
            for at, centre in enumerate(words):
                for other in [*words[max(at - radius, 0) : at], *words[at + 1 : at + radius + 1]]:
                    pairs[other, centre] += 1 / window
    noise = bench.vocabulary.counts**0.75 / (bench.vocabulary.counts**0.75).sum()
    negatives = negative * (pairs.sum(axis=1, keepdims=True) - pairs) * noise
    errors = pairs * expit(-inputs @ outputs.T) - negatives * expit(inputs @ outputs.T)

    steps = []
    for seed in range(2000):
        bench.train(attrs.evolve(bench.schedule[0], slices=np.array([[0, len(tokens)]]), rate=rate, seed=seed))
        steps.append(np.concatenate(list(bench.weights.values())) - np.concatenate([inputs, outputs]))
        bench.weights["input.word"][:], bench.weights["output.word"][:] = inputs, outputs
    expected = np.concatenate([errors @ outputs, errors.T @ inputs])
    standard_error = np.linalg.norm(np.std(steps, axis=0)) / rate / len(steps) ** 0.5
    assert np.linalg.norm(np.mean(steps, axis=0) / rate - expected) < 1.5 * standard_error
    assert standard_error < 0.04 * np.linalg.norm(expected)


def test_weighted_negatives_follow_count_to_the_three_quarters():
    counts = np.array([5000, 900, 900, 40, 7, 1, 0])
    keep = np.array([0.1, 0.5, 0.5, 1, 1, 1, 1])
    rows, weights = draw_noise(noise_of([Pieces.whole("abcdefg")], counts, keep), 2_000_000, 1)
    shares = np.bincount(rows, weights, minlength=len(counts)) / len(rows)
    np.testing.assert_allclose(shares, counts**0.75 / (counts**0.75).sum(), rtol=0.06)


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=60))
def test_huffman_codes_are_complete_and_shortest(counts):
    paths = huffman_paths(np.array(counts, np.float64))
    heap, cost = sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    assert np.diff(paths.starts) @ counts == cost
    chance_of_yes = np.random.default_rng(0).random(len(counts))
    codes = [row(paths, leaf) for leaf in range(len(counts))]
    chances = [np.where(code % 2, chance_of_yes[code // 2], 1 - chance_of_yes[code // 2]).prod() for code in codes]
    assert sum(chances) == pytest.approx(1)


def test_a_word_asks_for_its_row_in_each_output_table():
    pieces = Pieces("ngram", ["x", "y", "z"], np.array([0, 2, 3]), np.array([0, 2, 1], np.int32))
    answers = answers_of([Pieces.whole(["a", "b"]), pieces], np.array([3, 1]), hierarchical=False)
    assert [(row(answers, word) // 2).tolist() for word in (0, 1)] == [[0, 2, 4], [1, 3]]
