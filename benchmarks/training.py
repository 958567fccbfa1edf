"""Times training at the thesis's settings, on 2 threads.

    python benchmarks/training.py kernel CORPUS   # the kernel's arithmetic, as a share of what sgemm does
    python benchmarks/training.py models CORPUS   # each model's time for a counted epoch, against word2vec's
    python benchmarks/training.py scale CORPUS    # the corpus once, and ten times over
    python benchmarks/training.py start CORPUS    # --help, the demo, the first run's compiling, and Ctrl-C

numba's cache is warm, and semsim's own is empty.
"""

import argparse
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
    for objective in "skipgram", "cbow":
        for loss in "negative", "hierarchical":
            measure(*run_arguments("wordgramprojected", [], objective=objective, loss=loss, epochs=1), folder=folder)


def kernel(folder, corpus, chunks=40, size=3000):
    """Each row that a block asks about is in three products with the block's hidden vectors."""
    import numpy as np
    from threadpoolctl import threadpool_limits

    from semsim.context import Context
    from semsim.embeddings.checkpoints import TrainingState
    from semsim.embeddings.schedule import Schedule
    from semsim.embeddings.vocabulary import count_vocabulary
    from semsim.runner import build_job
    from semsim_builtin.trainers.sgd.products import BLOCK

    def operations(chunk):
        batch = step.batches(chunk)
        examples, negatives, rows = batch.examples, step.targets(batch, chunk.seed).negatives, 0
        for block, first in enumerate(range(0, len(examples.centres), BLOCK)):
            words = examples.words[examples.firsts[first] : examples.stops[first : first + BLOCK].max()]
            rows += len({*words, *negatives.rows[negatives.starts[block] :][: negatives.counts[block]]})
        return rows * 3 * 2 * BLOCK * job.model.dim

    def rate(work, count):
        started = time.perf_counter()
        work()
        return count / (time.perf_counter() - started) / 1e9

    context = Context()
    job = build_job("word2vec", str(corpus), {"training.threads": THREADS}, context.registry)
    encoded = job.prepare_corpus(context)
    vocabulary = count_vocabulary(encoded, 5)
    plan, schedule = job.plan(vocabulary.words, context.registry), Schedule(len(encoded.tokens), 1, job.training)
    step = job.training.trainer.prepare(
        plan.steps[0], TrainingState.initial(plan, job.training).weights, encoded, vocabulary, job.training
    )
    matrix, rates = np.ones((size, size), np.float32), []
    with ThreadPoolExecutor(THREADS) as pool, threadpool_limits(THREADS):
        for turn in range(6):
            some = [schedule[turn * chunks + number] for number in range(chunks)]
            theirs = rate(lambda: matrix @ matrix, 2 * size**3)
            rates.append((rate(lambda some=some: list(pool.map(step, some)), sum(map(operations, some))), theirs))
    ours, theirs = np.median(rates[1:], axis=0)
    print(f"kernel {ours:.0f} GFLOP/s, sgemm {theirs:.0f} GFLOP/s: {ours / theirs:.0%}")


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
        weights = TrainingState.initial(plan, job.training).weights
        return [job.training.trainer.prepare(step, weights, encoded, vocabulary, job.training) for step in plan.steps]

    def is_a_thesis_model(job):
        if not isinstance(job, EmbeddingJob) or job.stages or context.registry.name_of(job.contexts) != "window":
            return False
        return all(step.examples.order == "ignored" for step in job.plan([], context.registry).steps)

    def seconds(steps):
        chunks = [schedule[number] for number in random.choices(range(len(schedule)), k=6 * THREADS)]
        started = time.perf_counter()
        with ThreadPoolExecutor(THREADS) as pool:
            for step in steps:
                list(pool.map(step, chunks))
        return (time.perf_counter() - started) / len(steps)

    context = Context()
    jobs = {name: build_job(name, None, {}, context.registry) for name in bundled_recipes()}
    encoded = build_job("word2vec", str(corpus), {}, context.registry).prepare_corpus(context)
    vocabulary = count_vocabulary(encoded, 5)
    schedule = Schedule(len(encoded.tokens), 1, jobs["word2vec"].training)
    baseline = steps_of(jobs["word2vec"])
    for name, job in jobs.items():
        if name != "thesis" and is_a_thesis_model(job):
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
    for case in kernel, models, scale, start:
        options = cases.add_parser(case.__name__)
        options.set_defaults(case=case)
        options.add_argument("corpus", type=lambda path: Path(path).absolute())
    arguments = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        warm_up(Path(folder))
        arguments.pop("case")(Path(folder), **arguments)


if __name__ == "__main__":
    main()
