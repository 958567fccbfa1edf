"""Times training at the thesis's settings, on 2 threads.

    python benchmarks/training.py gensim CORPUS ANALOGIES PAIRS  # whole processes beside gensim, with scores
    python benchmarks/training.py models CORPUS   # each model's time for a counted epoch, against word2vec's
    python benchmarks/training.py scale CORPUS    # the corpus once, and ten times over
    python benchmarks/training.py start CORPUS    # --help, the demo, the first run's compiling, and Ctrl-C

numba's cache is warm, and semsim's own is empty.
"""

import argparse
import json
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from processes import measure

THREADS = 2
MODES = ["skipgram-negative", "cbow-negative", "skipgram-hierarchical", "cbow-hierarchical"]
GENSIM = """
from gensim.models import Word2Vec
skipgram, hierarchical = {objective!r} == "skipgram", {loss!r} == "hierarchical"
model = Word2Vec(vector_size=300, window=10, sample=1e-3, min_count=5, workers={threads}, sg=skipgram, hs=hierarchical,
                 negative=0 if hierarchical else 10, alpha=0.025 if skipgram else 0.05)
model.build_vocab(corpus_file="tokens.txt")
_, tokens = model.train(corpus_file="tokens.txt", total_words=model.corpus_total_words, epochs={epochs})
model.wv.save_word2vec_format("gensim.bin", binary=True)
print(f"passed over {{tokens / {epochs} / model.corpus_total_words:.1%}} of the tokens")
"""
SHUFFLE = """
import random
lines = [line for line in open("sorted.txt", "rb") if line.strip()]
random.Random(0).shuffle(lines)
open("tokens.txt", "wb").writelines(lines)
"""


def run_arguments(recipe, corpus, **training):
    settings = [f"--set=training.{key}={value}" for key, value in {"threads": THREADS, **training}.items()]
    return [
        "-m",
        "semsim",
        "run",
        recipe,
        *(f"--corpus={path}" for path in corpus),
        "--out=run",
        "--overwrite",
        *settings,
    ]


def warm_up(folder):
    for loss in "negative", "hierarchical":
        measure(*run_arguments("wordgramprojected", [], loss=loss, epochs=1), folder=folder)


def gensim(folder, corpus, analogies, pairs, modes, epochs):
    """gensim gets our tokens ready-made, with the lines shuffled. semsim starts from the raw files."""

    def report(label, cost, model, baseline):
        tests = f"--analogy={analogies.absolute()}", f"--similarity={pairs.absolute()}"
        scores = json.loads(measure("-m", "semsim", "eval", model, *tests, "--json", folder=folder).output)
        analogy, spearman = scores["analogy"][0]["total"], scores["similarity"][0]["spearman"]
        speed = baseline.seconds / cost.seconds
        print(f"  {label:<18} {cost} {speed:5.1f}x  analogies {analogy:5.1%}  Spearman {spearman:.3f}", flush=True)

    measure("-m", "semsim", "prepare", corpus, "--out=sorted.txt", folder=folder)
    measure("-c", SHUFFLE, folder=folder)
    for mode in modes:
        objective, loss = mode.split("-")
        theirs = measure(
            "-c", GENSIM.format(objective=objective, loss=loss, epochs=epochs, threads=THREADS), folder=folder
        )
        print(f"{mode}, {epochs} epoch(s); gensim {theirs.output}")
        report("gensim", theirs, "gensim.bin", theirs)
        for recipe in ["word2vec", "wordgramprojected"] if mode == MODES[0] else ["word2vec"]:
            ours = measure(
                *run_arguments(recipe, [corpus], objective=objective, loss=loss, epochs=epochs), folder=folder
            )
            report(recipe, ours, "run", theirs)


def models(folder, corpus):
    """Each step trains a sample of the chunks, in turns with word2vec, so that a change in the machine cancels out."""
    from semsim.context import Context
    from semsim.embeddings.checkpoints import TrainingState
    from semsim.embeddings.job import EmbeddingJob
    from semsim.embeddings.schedule import Schedule
    from semsim.embeddings.vocabulary import count_vocabulary
    from semsim.learning import fit_learners
    from semsim.recipes.files import bundled_recipes
    from semsim.runner import build_job

    def steps_of(job):
        fit_learners(job.model.inputs, encoded, context)
        plan = job.plan(vocabulary.words, context.registry)
        weights = TrainingState.initial(plan, 1).weights
        return [job.training.trainer.prepare(step, weights, encoded, vocabulary, job.training) for step in plan.steps]

    def seconds(steps):
        chunks = [schedule[number] for number in random.choices(range(len(schedule)), k=6 * THREADS)]
        started = time.perf_counter()
        with ThreadPoolExecutor(THREADS) as pool:
            for step in steps:
                list(pool.map(step, chunks))
        return (time.perf_counter() - started) / len(steps)

    context = Context()
    jobs = {name: build_job(name, str(corpus), {}, context.registry) for name in bundled_recipes()}
    encoded = jobs["word2vec"].prepare_corpus(context)
    vocabulary = count_vocabulary(encoded, 5)
    schedule = Schedule(len(encoded.tokens), 1, jobs["word2vec"].training)
    baseline = steps_of(jobs["word2vec"])
    for name, job in jobs.items():
        if isinstance(job, EmbeddingJob) and not job.stages and name != "thesis":
            steps = steps_of(job)
            print(
                f"{name:<20} {statistics.median(seconds(steps) / seconds(baseline) for _ in range(5)):.2f}", flush=True
            )


def scale(folder, corpus):
    """The minimum count grows with the copies, so the vocabulary stays the same. A smaller model keeps it short."""
    measure("-m", "semsim", "prepare", corpus, "--out=once.txt", folder=folder)
    for copies in 1, 10:
        with (folder / "copies.txt").open("wb") as file:
            subprocess.run(["cat", *[folder / "once.txt"] * copies], stdout=file, check=True)
        arguments = run_arguments("word2vec", ["copies.txt"], min_count=5 * copies, epochs=1, window=5, negative=5)
        print(f"{copies:2} x {measure(*arguments, '--set=model.dim=100', folder=folder)}", flush=True)


def start(folder, corpus):
    print(f"--help             {statistics.median(measure('-m', 'semsim', '--help').seconds for _ in range(9)):6.2f} s")
    demo = run_arguments("wordgramprojected", [])
    print(f"demo, compiling    {measure(*demo, folder=folder, NUMBA_CACHE_DIR=str(folder / 'numba'))}")
    print(f"demo               {measure(*demo, folder=folder)}")
    command = [sys.executable, *run_arguments("wordgramprojected", [corpus])]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("train:"))
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.communicate()
    size = (folder / "run" / "unfinished" / "checkpoint.safetensors").stat().st_size
    print(f"Ctrl-C to exit     {time.perf_counter() - started:6.1f} s, saving {size / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cases = parser.add_subparsers(required=True)
    for case in gensim, models, scale, start:
        options = cases.add_parser(case.__name__)
        options.set_defaults(case=case)
        options.add_argument("corpus", type=lambda path: Path(path).absolute())
        if case is gensim:
            options.add_argument("analogies", type=Path)
            options.add_argument("pairs", type=Path)
            options.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
            options.add_argument("--epochs", type=int, default=1)
    arguments = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        warm_up(Path(folder))
        arguments.pop("case")(Path(folder), **arguments)


if __name__ == "__main__":
    main()
