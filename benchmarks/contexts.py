"""Scores each kind of contexts beside windows on the same text, on one thread.

python benchmarks/contexts.py dependency DATA PARSED.conllu
python benchmarks/contexts.py bilingual DATA
python benchmarks/contexts.py fema DATA
python benchmarks/contexts.py rcm DATA WORDNET_FOLDER
"""

import random
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.linalg import solve

import semsim
from semsim.queries.lookup import unit
from semsim.sources import Source
from semsim.textfiles import TextFile
from semsim.treebanks import read_sentences
from semsim_builtin.contexts.related import related_words

SIMILARITY_SETS = {"SimLex-999": "SIMLEX-999", "WS similarity": "WS-353-SIM", "WS relatedness": "WS-353-REL"}
CBOW = {"training.objective": "cbow", "training.window": 5}
HELD_OUT_LINES = 500
DOMAIN_LINES = 6000
OFFSETS = (-2, -1, 1, 2)
OWN_TEMPLATES = 9


def trained(recipe, corpus, settings):
    """The model, and the seconds of CPU that the run took."""
    started = time.process_time()
    model = semsim.run(recipe, corpus, overrides={"training.threads": 1, **settings})
    return model, time.process_time() - started


def show(name, model, seconds, scores):
    cells = [f"{label} {score:.3f}" for label, score in scores.items()]
    stages = {stage: round(spent, 1) for stage, spent in model.results["seconds"].items() if spent > 0.5}
    print(name, f"{len(model):,} words", *cells, f"{seconds:.1f} s of CPU", stages, sep=" | ", flush=True)


def written(path, lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def similarity_file(data, name):
    return data / f"en/eval/EN-{name}.txt"


def similarities(model, data):
    results = model.evaluate(similarity=[similarity_file(data, name) for name in SIMILARITY_SETS.values()])
    scored = zip(SIMILARITY_SETS, results["similarity"], strict=True)
    return {f"{label} ({result['seen']} pairs)": result["spearman"] for label, result in scored}


def dependency(data, work, parsed):
    shared = {"model.dim": 100, "training.epochs": 5, "training.negative": 5}
    model, seconds = trained("dependency", parsed, shared)
    runs = [("dependency", model, seconds)]
    runs += [(f"window {size}", *trained("word2vec", parsed, shared | {"training.window": size})) for size in (2, 5)]
    words = [word for word in model.index_to_key if all(word in other.key_to_index for _, other, _ in runs)]
    for name, model, seconds in runs:
        common = semsim.Model(words, model[words])  # so that all are asked the same questions
        probe = common.evaluate(pos=data / "en/annotated/en_pud-ud-test.conllu")["pos"][0]
        show(name, model, seconds, similarities(common, data) | {"part of speech": probe["accuracy"]})


def bilingual(data, work):
    czech, english = (list(TextFile(path).lines()) for path in sorted((data / "en/parallel").glob("newstest*")))
    corpus = written(work / "cs.txt", czech[:-HELD_OUT_LINES])
    shared = {"model.dim": 100, "training.min_count": 2, "training.epochs": 50}
    runs = {
        "bilingual": english[:-HELD_OUT_LINES],
        "lines swapped": swapped(english[:-HELD_OUT_LINES]),
    }
    for name, lines in runs.items():
        settings = {**shared, "contexts.bilingual.translation": written(work / "en.txt", lines)}
        model, seconds = trained("bilingual", corpus, settings)
        show(name, model, seconds, {"found": translations_found(model, czech, english, "en:")})
    model, seconds = trained("word2vec", [corpus, str(work / "en.txt")], {**shared, **CBOW})
    show("windows", model, seconds, {"found": translations_found(model, czech, english, "")})


def swapped(lines):
    """Each line gives way to another of about its length. Lines that are plainly out of step would be refused."""
    order = np.lexsort([np.random.default_rng(1).random(len(lines)), [len(line.split()) for line in lines]])
    return [lines[at] for at in np.roll(order, 1)[np.argsort(order)]]


def translations_found(model, czech, english, prefix):
    """The share of held-out Czech sentences whose nearest English one is their translation."""

    def embedded(lines, prefix):
        tokens = ([prefix + token for token in model.tokenize(line)] for line in lines[-HELD_OUT_LINES:])
        vectors = np.array([model.get_sentence_vector(line) for line in tokens])
        return unit(vectors - vectors.mean(axis=0))

    return np.mean((embedded(czech, "") @ embedded(english, prefix).T).argmax(axis=1) == np.arange(HELD_OUT_LINES))


def fema(data, work):
    """Tags a token by ridge regression on its vectors. The tagger is fitted on fiction alone."""
    texts = {"fiction": "mlp_books", "news": "pirati_news", "parliament": "psp_steno_2025"}
    corpus = [
        written(work / f"{name}.txt", islice(TextFile(data / f"cs/general/{file}.txt.gz").lines(), DOMAIN_LINES))
        for name, file in texts.items()
    ]
    windows = {"model.dim": 130, "training.window": 2, "training.negative": 5, "training.epochs": 5}
    runs = [
        ("fema, three domains", "fema", {}),
        ("fema, one domain", "fema", {"contexts": {"fema": {"attributes": {}}}}),
        ("word2vec", "word2vec", windows),
        ("wordgramprojected", "wordgramprojected", windows),
    ]
    fitting, *tests = (
        [sentence.words for sentence in read_sentences(TextFile(data / f"cs/ud/cs_{name}.conllu.gz"))]
        for name in ("fictree-ud-dev", "fictree-ud-test", "pud-ud-test", "cac-ud-test")
    )
    for name, recipe, settings in runs:
        model, seconds = trained(recipe, corpus, settings)
        features, tags = token_vectors(model, fitting, recipe == "fema")
        names = np.unique(tags)
        weights = solve(features.T @ features + np.eye(features.shape[1]), features.T @ (tags[:, None] == names))
        scores = {}
        for label, sentences in zip(("fiction", "PUD", "CAC"), tests, strict=True):
            features, tags = token_vectors(model, sentences, recipe == "fema")
            scores[label] = np.mean(names[(features @ weights).argmax(axis=1)] == tags)
        show(f"{name}, {model.results['training']['corpus_tokens']:,} tokens", model, seconds, scores)


def token_vectors(model, sentences, has_templates):
    """A row for each token, from its own word and the two on either side, and the tokens' tags."""
    forms = sorted({word.form for sentence in sentences for word in sentence})
    table = np.array(
        [model[form] if form in model else np.zeros(model.vector_size) for form in [*forms, ""]], np.float32
    )
    places = {form: at for at, form in enumerate(forms)}
    ids = np.array([at for sentence in sentences for at in (*(places[word.form] for word in sentence), -1, -1)])
    if has_templates:
        parts = np.split(table, OWN_TEMPLATES + len(OFFSETS), axis=1)
        offsets = (0,) * OWN_TEMPLATES + OFFSETS
    else:
        parts, offsets = [table] * 5, (0, *OFFSETS)
    columns = [np.tanh(part)[np.roll(ids, -offset)[ids >= 0]] for part, offset in zip(parts, offsets, strict=True)]
    tags = np.array([word.upos for sentence in sentences for word in sentence])
    return np.column_stack([*columns, np.ones(len(tags), np.float32)]), tags


def rcm(data, work, wordnet):
    """No pair of a test set is among the relations, and a tenth of the others is held out."""
    lines = (line for name in SIMILARITY_SETS.values() for line in TextFile(similarity_file(data, name)).lines())
    tested = {tuple(sorted(line.lower().split()[:2])) for line in lines}
    synonyms = {tuple(sorted(map(str.lower, pair))) for pair in related_words(Source(wordnet), "utf-8")}
    pairs = sorted(pair for pair in synonyms - tested if pair[0] != pair[1])
    random.Random(1).shuffle(pairs)
    held_out, given = pairs[: len(pairs) // 10], pairs[len(pairs) // 10 :]
    shared = {**CBOW, "model.dim": 100, "training.negative": 5, "training.epochs": 1}
    relations = {"contexts.rcm.path": written(work / "related.tsv", map("\t".join, given))}
    for recipe, settings in ("word2vec", {}), ("rcm-joint", relations), ("rcm", relations):
        model, seconds = trained(recipe, str(data / "en/wiki"), shared | settings)
        show(recipe, model, seconds, similarities(model, data) | synonym_ranks(model, held_out))


def synonym_ranks(model, pairs, candidates=10_000):
    """The mean reciprocal rank of a word's synonym among the most frequent words."""
    rows = np.array([[model.key_to_index.get(word, candidates) for word in pair] for pair in pairs])
    words, synonyms = rows[(rows < candidates).all(axis=1)].T
    vectors = unit(model.vectors[:candidates])
    cosines = vectors[words] @ vectors.T
    ranks = (cosines > cosines[np.arange(len(words)), synonyms, None]).sum(axis=1)  # the word itself is one of them
    return {f"held-out synonyms ({len(words)} pairs)": np.mean(1 / np.maximum(ranks, 1))}


if __name__ == "__main__":
    method, data, *others = sys.argv[1:]
    with tempfile.TemporaryDirectory() as work:
        {"dependency": dependency, "bilingual": bilingual, "fema": fema, "rcm": rcm}[method](
            Path(data), Path(work), *others
        )
