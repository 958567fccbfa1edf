"""The compiled trainer against plain numpy."""

import heapq
import os
import subprocess
import sys
from collections import defaultdict

import attrs
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_expit

from semsim.embeddings.examples import DrawnPairs, Pairs
from semsim.embeddings.pieces import Pieces
from semsim.simd import simd
from semsim_builtin.trainers.sgd.answers import answers_of, huffman_paths
from semsim_builtin.trainers.sgd.binding import MOST_LABELS
from semsim_builtin.trainers.sgd.contexts import MOST_COPIES
from semsim_builtin.trainers.sgd.descent import GROUP
from semsim_builtin.trainers.sgd.hot_rows import merge
from semsim_builtin.trainers.sgd.noise import draw_noise, noise_of
from semsim_builtin.trainers.sgd.products import BLOCK
from semsim_builtin.trainers.sgd.randomness import fraction, random_bits
from semsim_builtin.trainers.sgd.targets import WindowTargets
from semsim_builtin.trainers.sgd.trainer import DEFAULT_FULL_STEPS

MODES = [(objective, loss) for objective in ("skipgram", "cbow") for loss in ("negative", "hierarchical")]


def row(ragged, index):
    return ragged[1][ragged[0][index] : ragged[0][index + 1]]


def input_rows(step, item):
    return [(placed, row((placed.table.pieces.starts, placed.table.pieces.ids), item)) for placed in step.inputs]


class Composed:
    """An item's vector, as training changes it."""

    def __init__(self, step, weights, item):
        self.rows, self.weights, self.vector = input_rows(step, item), weights, np.zeros(step.width)
        for placed, ids in self.rows:
            self.vector[placed.columns] += weights[placed.table.name][ids].sum(axis=0)
        self.first = self.vector.copy()

    def hand_back(self, full_steps, share):
        for placed, ids in self.rows:
            change = (self.vector - self.first)[placed.columns] * min(1, full_steps / len(ids)) * share
            np.add.at(self.weights[placed.table.name], ids, change)


class Stream:
    """The inputs of one of a block's examples, block after block."""

    def __init__(self, bench, weights, batch):
        self.step, self.window, self.weights, self.batch = bench.step, bench.training.window, weights, batch
        self.order = getattr(bench.step.examples, "order", "ignored")
        self.held, self.context, self.full_steps = {}, {}, DEFAULT_FULL_STEPS[bench.training.objective]

    def hidden(self, example):
        examples = self.batch.examples
        centre, span = examples.centres[example], range(examples.firsts[example], examples.stops[example])
        if not self.batch.from_context:
            self.hold([centre])
            self.context = {0: centre}
        else:
            self.hold(span)
            radius = examples.radii[centre] if self.order == "ignored" else self.window
            self.context = {at - centre: at for at in span if 0 < abs(at - centre) <= radius}
        vectors = {offset: self.held[at].vector for offset, at in self.context.items()}
        if self.order == "joined":
            return np.concatenate([vectors.get(offset, np.zeros(self.step.width)) for offset in offsets(self.window)])
        return np.mean([vector * self.place_weight(offset) for offset, vector in vectors.items()], axis=0)

    def learn(self, change):
        for offset, at in self.context.items():
            vector, weight = self.held[at].vector, self.place_weight(offset)
            if self.order == "joined":
                vector += change.reshape(2 * self.window, -1)[offsets(self.window).index(offset)]
            else:
                vector[:], weight[:] = vector + change * weight, weight + change * vector / len(self.context)

    def share(self, at):
        words, _, _, firsts, stops = self.batch.examples
        copies = np.mean(words == words[at]) * min(BLOCK * (stops - firsts).max(), len(words))
        return min(1, MOST_COPIES / copies) if self.batch.from_context else 1

    def place_weight(self, offset):
        if self.order != "weighted":
            return np.ones(self.step.width)
        return self.weights["input.place"][offsets(self.window).index(offset)]

    def hold(self, positions):
        for at in [at for at in self.held if at not in positions]:
            self.held.pop(at).hand_back(self.full_steps, self.share(at))
        for at in positions:
            if at not in self.held:
                self.held[at] = Composed(self.step, self.weights, self.batch.examples.words[at])


@numba.njit
def draw(seed, counter):
    return fraction(random_bits(seed, counter))


def offsets(window):
    return [offset for offset in range(-window, window + 1) if offset]


def window_labels(bench, examples, targets, block, members):
    """{output row: counts of [no, yes] for each example}, in the order of training."""
    window, negatives = bench.training.window, targets.negatives

    def share(example, at):
        distance = abs(at - examples.centres[example])
        if not distance or at not in range(examples.firsts[example], examples.stops[example]):
            return 0
        return (window + 1 - distance) / window

    span = range(examples.firsts[members[0]], examples.stops[members[-1]])
    drawn = negatives.rows[negatives.starts[block] :][: negatives.counts[block]]
    labels, predictions = defaultdict(lambda: np.zeros((2, len(members)))), np.zeros(len(members))
    for number, position in enumerate(span):
        shares = np.array([share(example, position) for example in members], float)
        if shares.any() and shares @ shares < targets.thinning:
            chance = np.sqrt(shares @ shares / targets.thinning)
            shares *= (draw(targets.seed, (members[0] + 1 << 32) + int(position)) < chance) / chance
        predictions += shares
        for code in row(targets.answers, position) if shares.any() else []:
            labels[code // 2][code % 2] += shares
        for negative in drawn[: -(-len(drawn) * (number + 1) // len(span))]:
            labels[negative][0] += 0
    for negative in drawn:
        no, yes = labels[negative]
        no += negatives.weights[negative] * negatives.scales[block] * np.maximum(predictions - yes, 0)
    return labels


def place_labels(bench, examples, targets, block, members):
    labels, negatives, places = (
        defaultdict(lambda: np.zeros((2, len(members)))),
        targets.negatives,
        len(targets.offsets),
    )
    for place, offset in enumerate(targets.offsets):
        number, answers, predictions = block * places + place, [], np.zeros(len(members))
        for at, example in enumerate(members):
            position = examples.centres[example] + offset
            if examples.firsts[example] <= position < examples.stops[example]:
                predictions[at] = 1
                for code in row(targets.answers, position):
                    labels[code // 2 * places + place][code % 2, at] += 1
                    answers.append(code // 2)
        if bench.training.loss == "negative" and answers:
            drawn = negatives.rows[negatives.starts[number] :][: negatives.counts[number]]
            for negative in [*answers * targets.answers_are_negatives, *drawn]:
                no, yes = labels[negative * places + place]
                no += negatives.weights[negative] * negatives.scales[number] * np.maximum(predictions - yes, 0)
    return labels


def numpy_chunk(bench, chunk):
    weights, loss = bench.copy_of_weights(), 0
    batch = bench.train.batches(chunk)
    examples, targets = batch.examples, bench.train.targets(batch, chunk.seed)
    most = bench.train.most_labels
    outputs = np.concatenate([weights[table.name] for table in bench.step.outputs])
    streams, count, changes = [Stream(bench, weights, batch) for _ in range(BLOCK)], len(examples.centres), []
    for block in range(-(-count // BLOCK) + 1):
        members, first = range(block * BLOCK, min((block + 1) * BLOCK, count)), []
        for at, stream in enumerate(streams):
            if at < len(changes):
                stream.learn(changes[at])
            first.append(stream.hidden(members[at])) if at < len(members) else stream.hold([])
        if not members:
            break
        hidden = np.array(first)
        table = outputs.reshape(-1, hidden.shape[1])
        labels = (place_labels if len(targets.offsets) else window_labels)(bench, examples, targets, block, members)
        pairs, groups = (len(labels) + 1) // 2, -(-len(labels) // GROUP)
        for group in range(groups):
            rows = list(labels)[2 * (pairs * group // groups) : 2 * (pairs * (group + 1) // groups)]
            no, yes = np.stack([labels[output] for output in rows], axis=1)
            scores = table[rows] @ hidden.T
            loss -= (yes * log_expit(scores) + no * log_expit(-scores)).sum()
            errors = chunk.rate * (yes * expit(-scores) - no * expit(scores))
            errors *= most / np.maximum((yes + no).sum(axis=1, keepdims=True), most)
            hidden, table[rows] = hidden + errors.T @ table[rows], table[rows] + errors @ hidden
        changes = hidden - first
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


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize(("dim", "window"), [(37, 3), (6, 45)])
@pytest.mark.parametrize(
    ("architecture", "objective"), [("positional", "cbow"), ("cwindow", "cbow"), ("structured", "skipgram")]
)
def test_word_order_matches_numpy(bench, zipf_corpus, architecture, objective, dim, window, loss):
    training = {"objective": objective, "loss": loss, "window": window, "sample": 0.01}
    options = {"model": {"architecture": architecture, "dim": dim}, "training": training}
    check_a_chunk(bench("wordgramprojected", zipf_corpus, options))


def test_projected_can_predict_its_first_input(bench, zipf_corpus):
    model = {"architecture": {"projected": {"predict": "pieces"}}, "inputs": ["ngram", "word"], "dim": 37}
    bench = bench("wordgramprojected", zipf_corpus, {"model": model})
    assert set(bench.weights) == {"input.ngram", "input.word", "output.ngram"}
    check_a_chunk(bench)


@attrs.frozen
class FixedPairs(Pairs):
    output_counts = attrs.field()
    drawn = attrs.field()

    def draw(self, chunk):
        return self.drawn


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("in_bags", [False, True])
def test_pairs_match_numpy(bench, zipf_corpus, in_bags, loss):
    bench = bench("wordgramprojected", zipf_corpus, {"model.dim": 37, "training.loss": loss})
    rng, words = np.random.default_rng(0), len(bench.vocabulary)
    sizes = rng.integers(1, 9 if in_bags else 2, 50)
    drawn = DrawnPairs(
        rng.integers(words, size=sizes.sum()), rng.integers(words, size=50), 9, sizes if in_bags else None
    )
    bench.use(attrs.evolve(bench.step, examples=FixedPairs(bench.vocabulary.counts, drawn)))
    check_a_chunk(bench)

    examples, outputs, *_ = bench.train.batches(bench.schedule[0])
    spans = zip(examples.firsts, examples.centres, strict=True)
    trained = [(examples.words[first : centre + (not in_bags)].tolist(), outputs[centre]) for first, centre in spans]
    bags = [bag.tolist() for bag in np.split(drawn.inputs, sizes.cumsum()[:-1])]
    assert sorted(trained) == sorted(zip(bags, drawn.outputs, strict=True))


@pytest.mark.parametrize(("loss", "share"), [("negative", 1), ("hierarchical", 1 / 2)])
def test_a_threads_own_rows_come_back(bench, zipf_corpus, loss, share):
    options = {"model.dim": 9, "training.loss": loss, "training.sample": 0}
    alone, one_of_two = (bench("word2vec", zipf_corpus, options | {"training.threads": count}) for count in (1, 2))
    chunk, before = attrs.evolve(alone.schedule[0], slices=np.array([[0, 450]])), alone.copy_of_weights()["output.word"]
    alone.train(chunk)
    one_of_two.train(chunk)
    expected = alone.weights["output.word"] - before
    expected[:10] *= share
    np.testing.assert_allclose(one_of_two.weights["output.word"] - before, expected, atol=1e-5)


def test_merging_adds_unrelated_changes_and_counts_a_common_one_once():
    before = np.ones((4, 3), np.float32)
    theirs = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0]], np.float32)
    own = np.array([[1, 2, 3], [0, 2, 0], [1, 0, 5], [-1, 0, 0]], np.float32)
    merge(shared := before + theirs, before, before + own)
    assert (shared - before).tolist() == [[1, 2, 3], [1, 2, 0], [1, 0, 5], [0, 0, 0]]


@pytest.mark.parametrize("lanes", [4, 16])
def test_other_processors_match_numpy(lanes, tmp_path):
    """Code for the registers of SSE or NEON, and of AVX-512, compiled for a processor with no extensions."""
    script = (
        "import sys, pytest, semsim.simd as simd;"
        f"simd.LANES = {lanes};"
        f"sys.exit(pytest.main([{__file__!r}, '-k', 'test_a_chunk and projected', '-p', 'no:cacheprovider',"
        f" '--basetemp', {str(tmp_path / 'work')!r}]))"
    )
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert result.returncode == 0 and "4 passed" in result.stdout, result.stdout


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_the_mean_step_is_the_gradient_of_word2vec(bench, zipf_corpus, loss, monkeypatch):
    """Fading windows, thinning, shared negatives and their weights change the noise, not what is optimised."""
    monkeypatch.setitem(MOST_LABELS, (WindowTargets, loss), 1e9)
    window, negative, rate = 4, 3, 1e-4
    options = {"model.dim": 8, "training": {"window": window, "negative": negative, "sample": 0, "min_count": 1}}
    bench = bench("word2vec", zipf_corpus, options | {"training.loss": loss})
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
    if loss == "hierarchical":
        paths, answers = huffman_paths(bench.vocabulary.counts.astype(float)), np.zeros((2, *pairs.shape))
        for word in range(len(outputs)):
            answers[row(paths, word) % 2, word, row(paths, word) // 2] = 1
        negatives, pairs = pairs @ answers
    errors = pairs * expit(-inputs @ outputs.T) - negatives * expit(inputs @ outputs.T)

    steps = []
    for seed in range(2600):
        bench.train(attrs.evolve(bench.schedule[0], slices=np.array([[0, len(tokens)]]), rate=rate, seed=seed))
        steps.append(np.concatenate(list(bench.weights.values())) - np.concatenate([inputs, outputs]))
        bench.weights["input.word"][:], bench.weights["output.word"][:] = inputs, outputs
    expected = np.concatenate([errors @ outputs, errors.T @ inputs])
    standard_error = np.linalg.norm(np.std(steps, axis=0)) / rate / len(steps) ** 0.5
    assert np.linalg.norm(np.mean(steps, axis=0) / rate - expected) < 1.5 * standard_error
    assert standard_error < 0.04 * np.linalg.norm(expected)


def test_cbow_counts_as_many_negatives_as_word2vec(bench, zipf_corpus):
    """The other examples' words stand in for drawn negatives, and weights bring them back to count ** 0.75."""
    options = {"model.dim": 8, "training": {"objective": "cbow", "negative": 7, "sample": 0.01, "epochs": 12}}
    bench = bench("word2vec", zipf_corpus, options)
    found, predicted = np.zeros((2, len(bench.vocabulary)))
    for chunk in list(bench.schedule)[:: bench.schedule.chunks_an_epoch]:
        chunk = attrs.evolve(chunk, slices=np.array([[0, len(bench.corpus.tokens)]]))
        batch = bench.train.batches(chunk)
        examples, targets = batch.examples, bench.train.targets(batch, chunk.seed)
        for block in range(len(examples.centres) // BLOCK):
            members = range(block * BLOCK, (block + 1) * BLOCK)
            for word, (no, yes) in place_labels(bench, examples, targets, block, members).items():
                found[word] += no.sum()
                predicted[word] += yes.sum()
    noise = bench.vocabulary.counts**0.75 / (bench.vocabulary.counts**0.75).sum()
    expected = 7 * noise * (predicted.sum() - predicted)
    assert found.sum() == pytest.approx(expected.sum(), rel=0.02)
    np.testing.assert_allclose(found[:60].reshape(6, 10).sum(1), expected[:60].reshape(6, 10).sum(1), rtol=0.12)


def test_weighted_negatives_follow_count_to_the_three_quarters():
    counts = np.array([5000, 900, 900, 40, 7, 1, 0])
    keep = np.array([0.1, 0.5, 0.5, 1, 1, 1, 1])
    noise = noise_of([Pieces.whole("abcdefg")], counts, keep, free_share=0)
    rows = draw_noise(noise, 2_000_000, 1)
    shares = np.bincount(rows, noise.weights[rows], minlength=len(counts)) / len(rows)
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


@simd
def count_visits(code, row, width):
    for tile in code.tiles(width, 6):
        for part in tile:
            row[part] = row[part] + 1


def test_tiles_of_any_size_cover_each_column_once():
    visit = numba.njit(lambda row, width: count_visits(row, width))
    for width in range(200):
        row = np.zeros(300, np.float32)
        visit(row, width)
        assert row.tolist() == [1] * width + [0] * (300 - width)
