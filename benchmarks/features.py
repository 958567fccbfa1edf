"""Times each feature through the command line and the Python API, on a small and a large input.

    python benchmarks/features.py DATA [PART_OF_A_NAME]...

Each figure is one whole process, with numba's cache warm and semsim's own empty. Training has races of its own.
A feature's command names its input, which INPUTS and `_lay_out` give in both sizes.
"""

import csv
import json
import random
import shlex
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from processes import measure
from xopen import xopen

QUICK = {"training.epochs": 1, "training.window": 2, "training.negative": 2}
PREAMBLE = "import semsim; words = open('words.txt', encoding='utf-8').read().split()\n"
OPEN_CLASSIFIER = "from semsim.sentence_pairs import PairClassifier; classifier = PairClassifier.open('classifier')"
COMPILED = "[cache] data saved"
"""What numba prints after compiling."""

SIZES = "small", "large"
INPUTS = {
    "text": ("cs/general/parczech_sample.txt.gz", "cs/general"),  # 0.2M and 14M tokens
    "part": ("cs/general/parczech_sample.txt.gz", "cs/general/psp_steno_2025.txt.gz"),  # 0.2M and 2.3M
    "tagged": ("en/annotated/wikigold.conll.txt", "en/tagged/reuters21578.tsv.gz"),
    "parsed": ("cs/ud/cs_pud-ud-test.conllu.gz", "cs/ud"),
    "articles": ("en/parallel/newstest2019-src.eng.txt", "en/news/wikinews_2019_2020.txt.gz"),
    "analogies": ("cs/analogy/czech_emb_corpus_no_phrase.txt",) * 2,
    "pairs": ("cs/similarity/wordsim353-cs.tsv",) * 2,
}
ITEMS = 200, 10_000
"""Tiny files, words to stem, judged pairs, and at most so many lines of FIRST_LINES. A tenth as many queries."""
FIRST_LINES = {
    "english.txt": "en/parallel/newstest2019-src.eng.txt",
    "czech.txt": "en/parallel/newstest2019-ref.ces.txt",
    "labelled.txt": "en/paraphrase/msr_paraphrase_train.txt",
}


class Feature(NamedTuple):
    name: str
    command: str
    python: str | None = None
    makes: str = "out"
    """Later features may read it."""


def preparing(name, source):
    return Feature(name, f"prepare {source} --out out", f"semsim.prepare('{source}', 'out')")


def running(name, recipe, corpus, makes="out", settings=None):
    changes = " ".join(shlex.quote(f"--set={key}={json.dumps(value)}") for key, value in (settings or {}).items())
    command = f"run {recipe} --corpus {corpus} --out {makes} {changes}"
    return Feature(name, command, f"semsim.run('{recipe}', '{corpus}', '{makes}', {settings})", makes)


def converting(name, file):
    python = f"semsim.load('model').export('{file}')"
    yield Feature(f"export {name}", f"export model {file}", python, file)
    yield Feature(f"import {name}", f"vectors {file} a", f"semsim.load('{file}')['a']")


FEATURES = [
    preparing("prepare text", "text"),
    preparing("prepare JSON Lines", "part.jsonl"),
    preparing("prepare CSV", "part.csv"),
    preparing("prepare tiny files", "tiny"),
    Feature("phrases", "prepare text --phrases --out out", "semsim.prepare('text', 'out', stages=['phrases'])"),
    running("fit a stemmer", "stemming", "text", "stemmer"),
    Feature("stem words", "stem stemmer {words}", "semsim.load('stemmer').stemmer.component.stem(words)"),
    Feature(
        "evaluate",
        "eval model --analogy analogies --similarity pairs",
        "semsim.load('model').evaluate(analogy='analogies', similarity='pairs')",
    ),
    Feature("neighbours of one word", "neighbors model a", "semsim.load('model').most_similar('a')"),
    Feature(
        "neighbours of many words",
        "neighbors model {queries}",
        "list(semsim.load('model').most_similar_batch(words[::10]))",
    ),
    Feature("word classes", "classes model 100", "semsim.load('model').word_classes(100)"),
    *converting("word2vec binary", "vectors.bin"),
    *converting("word2vec text", "vectors.txt"),
    Feature(
        "combine",
        "combine model vectors.bin --out out",
        "semsim.combine(['model', 'vectors.bin']).save('out')",
    ),
    running("a grid of two runs", "word2vec", "part", settings=QUICK | {"model.dim": 16, "grid.repeats": 2}),
    *(running(name, name, "part", settings={"model.dim": 50}) for name in ("hal", "lsa", "ppmi-svd", "glove")),
    running("dependency contexts", "dependency", "parsed"),
    running("mine: thesis", "paraphrases-thesis", "tagged", "mined", {"miner.thesis.min_count": 1}),
    running("mine: hasegawa", "paraphrases-hasegawa", "tagged"),
    running("mine: ranked, from raw text", "paraphrases", "articles"),
    running("mine: dirt", "paraphrases-dirt", "parsed"),
    running("mine: pivot", "paraphrases-pivot", "english.txt", settings={"miner.pivot.translation": "czech.txt"}),
    Feature(
        "look up paraphrases",
        "paraphrases mined buy",
        "from semsim.mining.result import Paraphrases; Paraphrases.open('mined').paraphrases('buy')",
    ),
    running("learn sentence pairs", "sentence-pairs", "labelled.txt", "classifier"),
    Feature(
        "classify sentence pairs",
        "sentences classify classifier labelled.txt",
        f"{OPEN_CLASSIFIER}; list(classifier.classify('labelled.txt'))",
    ),
    Feature(
        "find sentence pairs",
        "sentences find classifier articles --article line",
        f"{OPEN_CLASSIFIER}; list(classifier.find('articles', article='line'))",
    ),
    Feature("open pairs for judging", "judge unjudged.tsv --export --out out"),
    Feature("agreement of 25 judges", "agreement scores.csv --json"),
]


def time_features(data: Path, work: Path, features=FEATURES) -> str:
    """Prints a Markdown table row by row, and returns it."""
    headings = [f"{size}, {interface}" for size in SIZES for interface in ("command", "Python")]
    lines = [_row("seconds (peak MB)", *headings), "|---" + "|--:" * len(headings) + "|"]
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folders = [_lay_out(data.absolute(), at, Path(scratch, size)) for at, size in enumerate(SIZES)]
        print(*lines, sep="\n", flush=True)
        for feature in features:
            cells = [
                _cell(feature, folder, as_command=as_command) for folder in folders for as_command in (True, False)
            ]
            lines.append(_row(feature.name, *cells))
            print(lines[-1], flush=True)
    return "\n".join(lines)


def _cell(feature, folder, *, as_command, may_compile=True):
    if not (as_command or feature.python):
        return ""
    made = folder / feature.makes
    shutil.rmtree(made) if made.is_dir() else made.unlink(missing_ok=True)
    words = (folder / "words.txt").read_text(encoding="utf-8").split()
    command = feature.command.format(words=" ".join(words), queries=" ".join(words[::10]))
    arguments = ["-m", "semsim", *shlex.split(command)] if as_command else ["-c", PREAMBLE + feature.python]
    cost = measure(*arguments, folder=folder, NUMBA_DEBUG_CACHE="1")
    if may_compile and COMPILED in cost.output:
        return _cell(feature, folder, as_command=as_command, may_compile=False)
    return f"{cost.seconds:.2f} ({cost.megabytes:,.0f})"


def _row(*cells):
    return f"| {' | '.join(cells)} |"


def _lay_out(data, size, folder):
    """A folder with every input under the name that FEATURES uses."""
    for name, sources in INPUTS.items():
        source = data / sources[size]
        (folder / name).mkdir(parents=True)
        for path in source.iterdir() if source.is_dir() else [source]:
            (folder / name / path.name).symlink_to(path)
    for name, source in FIRST_LINES.items():
        (folder / name).write_bytes(b"".join((data / source).read_bytes().splitlines(keepends=True)[: ITEMS[size]]))
    _write_other_formats(folder, ITEMS[size])
    _write_judged_pairs(folder, ITEMS[size])
    measure(
        "-m", "semsim", *shlex.split(running("", "wordgramprojected", "text", "model", QUICK).command), folder=folder
    )
    with (folder / "model/vocabulary.tsv").open(encoding="utf-8") as counted:
        words = islice(filter(str.isalpha, (line.split()[0] for line in counted)), ITEMS[size])
        (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
    return folder


def _write_other_formats(folder, tiny_files):
    (folder / "tiny").mkdir()
    with xopen(folder / "part.jsonl", "w") as records, xopen(folder / "part.csv", "w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["id", "text"])
        for number, line in enumerate(_lines(folder / "part")):
            print(json.dumps({"id": number, "text": line}, ensure_ascii=False), file=records)
            rows.writerow([number, line])
            if number < tiny_files:
                (folder / f"tiny/{number}.txt").write_text(line, encoding="utf-8")


def _lines(folder):
    for path in sorted(folder.iterdir()):
        with xopen(path, threads=0) as file:
            yield from filter(None, map(str.strip, file))


def _write_judged_pairs(folder, count, judges=25):
    rng, pairs = random.Random(0), [[f"a{at}", f"b{at}"] for at in range(count)]
    (folder / "unjudged.tsv").write_text("\n".join(map("\t".join, pairs)))
    rows = [["word1", "word2", *(f"judge{at}" for at in range(judges))]]
    rows += [pair + rng.choices("012345", k=judges) for pair in pairs]
    (folder / "scores.csv").write_text("\n".join(map(",".join, rows)))


if __name__ == "__main__":
    data, *names = sys.argv[1:] or sys.exit(__doc__)
    chosen = [feature for feature in FEATURES if any(name in feature.name for name in names)]
    read = {word for feature in chosen for word in feature.command.split()} - {"out"}
    needed = [feature for feature in FEATURES if feature in chosen or feature.makes in read]
    time_features(Path(data), Path(tempfile.gettempdir()), needed or FEATURES)
