"""Times opening, querying, importing and exporting a large model beside gensim. Each case is a fresh process.

    python benchmarks/vectors.py [--words 1000000] [--dim 300] [--only open,query,binary,text]

The full size needs 12 GB of disk, and gensim's text cases take minutes.
"""

import argparse
import subprocess
import sys
import tempfile
from typing import NamedTuple

from processes import measure

SEMSIM = "import semsim; model = semsim.load('model.safetensors')"
GENSIM = "from gensim.models import KeyedVectors"
GENSIM_IN_MEMORY = f"{GENSIM}; model = KeyedVectors.load('model.kv')"

PREPARE = """
import numpy as np, semsim
vectors = np.random.default_rng(0).standard_normal(({words}, {dim}), np.float32) * np.float32(0.1)
model = semsim.Model([f'slovíčko{{row}}' for row in range({words})], vectors)
model.save('model.safetensors')
model.to_gensim().save('model.kv')
model.smaller(20_000).export('warm.txt')  # fills numba's cache
semsim.load('warm.txt')
"""
LATER_QUERIES = """
import numpy as np, semsim, timeit
from gensim.models import KeyedVectors
models = semsim.load('model.safetensors'), KeyedVectors.load('model.kv')
words = models[0].index_to_key[:101]
times = [[timeit.timeit(lambda: model.most_similar(word), number=1) for word in words] for model in models]
print(*np.median(times, axis=1), np.max(times[0]))
"""


class Case(NamedTuple):
    group: str
    name: str
    ours: str
    theirs: str
    repeats: int = 1


def cases(last_word: str) -> list[Case]:
    read, query = f"; model['{last_word}'].sum()", f"; model.most_similar('{last_word}')"
    mapped = f"{GENSIM}; model = KeyedVectors.load('model.kv', mmap='r')"
    found = [
        Case("open", "open and read a vector", SEMSIM + read, mapped + read, repeats=3),
        Case("query", "open and query once", SEMSIM + query, mapped + query, repeats=3),
    ]
    for group, name in (("binary", "vectors.bin"), ("text", "vectors.txt")):
        binary = f"binary={group == 'binary'}"
        theirs = f"{GENSIM_IN_MEMORY}; model.save_word2vec_format('their-{name}', {binary})"
        found.append(Case(group, f"{group} export", f"{SEMSIM}; model.export('{name}')", theirs))
        theirs = f"{GENSIM}; KeyedVectors.load_word2vec_format('their-{name}', {binary})"
        found.append(Case(group, f"{group} import", f"import semsim; semsim.load('their-{name}')", theirs))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--only", default="open,query,binary,text")
    arguments = parser.parse_args()
    print("| case | semsim | gensim | ratio | CPU seconds | peak MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        measure("-c", PREPARE.format(**vars(arguments)), folder=folder)
        for case in cases(f"slovíčko{arguments.words - 1}"):
            if case.group in arguments.only.split(","):
                ours, theirs = (
                    min(measure("-c", script, folder=folder) for _ in range(case.repeats))
                    for script in (case.ours, case.theirs)
                )
                print(
                    f"| {case.name} | {ours.seconds:.3g} s | {theirs.seconds:.3g} s"
                    f" | {theirs.seconds / ours.seconds:.2f}× | {ours.cpu_seconds:.1f} / {theirs.cpu_seconds:.1f}"
                    f" | {ours.megabytes:,.0f} / {theirs.megabytes:,.0f} |",
                    flush=True,
                )
        if "query" in arguments.only:  # not in turns: after gensim's query, BLAS's threads spin for a while
            times = subprocess.check_output([sys.executable, "-c", LATER_QUERIES], cwd=folder)
            ours, theirs, slowest = map(float, times.split())
            print(f"| a later query, median | {ours * 1e3:.1f} ms | {theirs * 1e3:.1f} ms | {theirs / ours:.2f}× | | |")
            print(f"| the query that makes the int8 codes | {slowest:.2f} s | | | | |")


if __name__ == "__main__":
    main()
