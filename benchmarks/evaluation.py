"""Times the analogy test beside gensim's, and checks that the two agree.

    python benchmarks/evaluation.py QUESTIONS               # on 1,000,000 generated words by 300
    python benchmarks/evaluation.py QUESTIONS --model RUN   # on a real model

gensim reads the whole matrix for each question, so both tools get the same sample of the questions. A sample flatters
gensim, as it shares fewer words than the whole set. semsim is then timed on all of them too.
"""

import argparse
import random
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import semsim
from semsim.embeddings.evaluation import score
from semsim.textfiles import TextFile
from semsim_builtin.evaluators.questions import read_questions


def generated_model(questions, size, dim):
    """Random vectors, where each pair's second word is its first plus a shared offset and noise.

    Right answers must be planted: a wrong one is dropped at its first better rival, which takes no time.
    """
    rng = np.random.default_rng(0)
    words = list(dict.fromkeys(word for question in questions for word in question))
    keys = words + [f"w{at}" for at in range(size - len(words))]
    vectors = rng.standard_normal((len(keys), dim), np.float32)
    rows = {word: row for row, word in enumerate(words)}
    offset = rng.standard_normal(dim, np.float32)
    for first, second in dict.fromkeys(pair for a, b, c, d in questions for pair in ((a, b), (c, d))):
        vectors[rows[second]] = vectors[rows[first]] + offset + 1.5 * rng.standard_normal(dim, np.float32)
    return semsim.Model(keys, vectors)


def timed(label, work):
    wall, cpu = time.perf_counter(), time.process_time()
    accuracy = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:<28} {wall:7.2f} s {cpu:7.2f} s of CPU   accuracy {accuracy:.4f}", flush=True)
    return wall, accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--sample", type=int, default=500, help="questions that both tools answer")
    arguments = parser.parse_args()

    words = read_questions(TextFile(arguments.questions)).words
    questions = [words[start : start + 4] for start in range(0, len(words), 4)]
    if arguments.model:
        model = semsim.load(arguments.model)
    else:
        model = generated_model(questions, arguments.words, arguments.dim)
    peer = KeyedVectors(model.vector_size)
    peer.index_to_key, peer.key_to_index, peer.vectors = model.index_to_key, model.key_to_index, model.vectors
    peer.fill_norms()  # not counted against gensim
    print(f"{len(model):,} words by {model.vector_size}, no vocabulary limit")

    def ours(path):
        return score(model, analogy=path)["analogy"][0]["total"]

    with tempfile.TemporaryDirectory() as folder:
        sample = random.Random(0).sample(questions, min(arguments.sample, len(questions)))
        path = Path(folder, "sample.txt")
        path.write_text("\n".join([": sample", *map(" ".join, sample)]), encoding="utf-8")
        label = f"{len(sample):,} questions"
        slow, theirs = timed(f"gensim, {label}", lambda: peer.evaluate_word_analogies(path, len(model))[0])
        fast, accuracy = timed(f"semsim, {label}", lambda: ours(path))
    print(f"semsim is {slow / fast:.1f} times as fast; the scores {'agree' if accuracy == theirs else 'DIFFER'}")
    timed(f"semsim, {len(questions):,} questions", lambda: ours(arguments.questions))
    tracemalloc.start()
    ours(arguments.questions)
    print(f"peak memory beyond the model: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
