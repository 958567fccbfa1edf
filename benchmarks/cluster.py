"""Accuracy, speed and traffic of training on a local cluster, and an estimate for a large one.

python benchmarks/cluster.py ../shared/data accuracy --workers 0 2 8    # 0 is no cluster
python benchmarks/cluster.py ../shared/data speed
python benchmarks/cluster.py ../shared/data estimate                    # from the files of `speed`
"""

import argparse
import os
import time
from pathlib import Path

import semsim
from semsim.recipes.merging import parse_settings
from semsim.run_folder import RunFolder
from semsim_builtin.trainers.parallel.trainer import Parallel

RECIPE = "wordgramprojected"

# What the estimate assumes.
TOKENS, EPOCHS, WORDS = 5e9, 2, 2e6
MACHINES, CORES, NETWORK_BYTES_A_SECOND = 16, 16, 10e9 / 8
CHUNK_TOKENS = 128 * 128
PACKED_BYTES_A_WORD = (150 + 8) + (150 + 8) + (300 + 8)  # its input row, one n-gram's, and its output row


def train(arguments, workers, overrides):
    """On workers with one thread each."""
    os.environ["SEMSIM_CORES"] = "1"
    overrides = {**overrides, **parse_settings(arguments.set)}
    corpus = arguments.corpus or arguments.data / "cs/general"
    out, cluster = arguments.out / f"cluster-{workers}", f"local:{workers}" if workers else None
    started = time.perf_counter()
    results = semsim.run(
        RECIPE, corpus, out, overrides | {"keep_checkpoint": False}, overwrite=True, cluster=cluster
    ).results
    return results, time.perf_counter() - started


def print_rounds(rounds):
    print("| round | tokens | MB sent | seconds | of them training |\n|---|---|---|---|---|")
    for number, one in enumerate(rounds, 1):
        figures = f"{one['bytes'] / 1e6:.0f} | {one['seconds']:.2f} | {one['training_seconds']:.2f}"
        print(f"| {number} | {one['tokens']:,} | {figures} |")


def accuracy(arguments):
    questions = arguments.data / "cs/analogy/czech_emb_corpus_no_phrase.txt"
    for workers in arguments.workers:
        results, _ = train(arguments, workers, {"evaluate": [{"analogy": str(questions)}]})
        scores, rounds = results["analogy"][0], results.get("rounds", [])
        shown = ", ".join(f"{part} {scores[part]:.1%}" for part in ("total", "semantic", "syntactic"))
        print(f"{workers} workers: {shown}; {len(rounds)} rounds, {sum(one['bytes'] for one in rounds) / 1e9:.2f} GB")


def speed(arguments):
    """One worker is a run with one thread and no cluster, which has nothing to exchange."""
    seconds = {}
    for workers in arguments.workers:
        results, whole = train(arguments, workers, {"training.epochs": 1})
        seconds[workers] = results["training"]["seconds"]
        print(f"{workers} workers: {seconds[workers]:.1f} s of training, {whole:.1f} s in all", flush=True)
        if workers:
            print_rounds(results["rounds"])
    for workers in arguments.workers[1:]:
        print(f"{workers} workers are {seconds[arguments.workers[0]] / seconds[workers]:.2f} times as fast")


def estimate(arguments):
    """Not a measurement. It takes a worker's speed, and its cost for each byte that it sends, from `speed`."""
    rounds = RunFolder(arguments.out / "cluster-2").results()["rounds"]
    total = {name: sum(one[name] for one in rounds) for name in rounds[0]}
    tokens_a_second = total["tokens"] / total["training_seconds"] / 2
    seconds_a_byte = (total["seconds"] - total["training_seconds"]) / (total["bytes"] / 2)
    print(f"measured: {tokens_a_second:,.0f} tokens/s a thread; {seconds_a_byte * 1e9:.1f} s a GB that a worker sends")
    trainer, chunks = Parallel(trainer=None), round(EPOCHS * TOKENS / CHUNK_TOKENS)
    done = count = 0
    while done < chunks:
        done, count = done + trainer.round_size(done, chunks, MACHINES), count + 1
    sent = 2 * WORDS * PACKED_BYTES_A_WORD  # every row, once to be merged and once merged
    training = EPOCHS * TOKENS / (MACHINES * CORES * tokens_a_second)
    exchange = sent * (seconds_a_byte + 1 / NETWORK_BYTES_A_SECOND)
    print(f"ESTIMATE: {count} rounds, each with {sent / 1e9:.1f} GB from each machine and {exchange:.0f} s of exchange")
    print(f"ESTIMATE: {training / 60:.0f} minutes of training and {count * exchange / 60:.0f} of exchange")
    print(f"ESTIMATE: one such machine would train for {MACHINES * training / 60:.0f} minutes")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["accuracy", "speed", "estimate"])
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2])
    parser.add_argument("--corpus", nargs="+")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--out", type=Path, default=Path("runs"))
    arguments = parser.parse_args()
    globals()[arguments.what](arguments)


if __name__ == "__main__":
    main()
