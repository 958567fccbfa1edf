"""Scores and times the stemmers, and times training with the example plugin beside the built-in n-grams.

python benchmarks/stemming.py stemmers DATA    # DATA holds cs/general, cs/ud, en/wiki and en/annotated
python benchmarks/stemming.py plugin CORPUS    # needs `pip install ./plugins/semsim-example`
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import semsim
from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.protocols import Evaluator, Learner, Stemmer
from semsim.recipes.building import build, build_options
from semsim.registry import installed
from semsim.textfiles import TextFile
from semsim.treebanks import read_sentences

SHORT_STEMS = {"hps": {"min_stem": 3}}


def encode(text, tokenizer="partial"):
    options = {"corpus": Corpus.from_python(text, installed()), "tokenizer": tokenizer}
    return build_options(TokenizedInput, options, installed()).prepare_corpus(Context())


def encode_treebanks(paths):
    sentences = (sentence for path in sorted(paths) for sentence in read_sentences(TextFile(path)))
    return encode(([word.form for word in sentence.words] for sentence in sentences), "whitespace")


def print_scores(label, scores, note=""):
    figures = " / ".join(f"{100 * scores[measure]:6.2f}" for measure in ("precision", "recall", "f"))
    print(f"  {label!s:<50} {figures}  {note}", flush=True)


def compare(title, corpus, treebank, language, recipes):
    print(f"{title}: {corpus.token_count:,} tokens, scored on {treebank.name} (precision / recall / F)")
    test = build(Evaluator, {"lemmas": str(treebank)}, installed())
    for recipe in recipes:
        stemmer, note = build(Stemmer, recipe, installed(), language=language), ""
        if isinstance(stemmer, Learner):
            started = time.perf_counter()
            stemmer.fit(corpus)
            note = f"fit {time.perf_counter() - started:.1f} s {stemmer.summary()}; "
        words, started = corpus.words[:100_000], time.perf_counter()
        stemmer.stem(words)
        note += f"{len(words) / (time.perf_counter() - started):,.0f} words/s"
        print_scores(recipe, scores := test.score(stemmer), note)
    print_scores("no stemming", scores["unstemmed"])


def stemmers(data):
    czech, english = data / "cs/ud/cs_pud-ud-test.conllu.gz", data / "en/annotated/en_pud-ud-test.conllu"
    small_czech = encode_treebanks([*data.glob("cs/ud/cs_cac*"), *data.glob("cs/ud/cs_fictree*")])
    others = [name for name in ("successor", "snowball") if name in installed().names("stemmer")]
    options = [SHORT_STEMS, {"hps": {"passes": 1}}, {"hps": {"similarity": 0.7, "min_stem": 3}}]
    compare("CAC and FicTree", small_czech, czech, "cs", ["hps", SHORT_STEMS])
    compare("cs/general", encode(data / "cs/general"), czech, "cs", ["hps", *options, *others])
    compare("GUM", encode_treebanks(data.glob("en/annotated/en_gum*")), english, "en", ["hps"])
    compare("en/wiki", encode(data / "en/wiki"), english, "en", ["hps", *others])


def plugin(corpus):
    swaps = {
        "built-in n-grams": {},
        "syllable": {"model.inputs": ["word", "syllable"]},
        "successor stems": {"model.inputs": ["word", "stem"], "stemmer": "successor"},
    }
    encode(corpus)  # so that no run pays for it
    for overrides in swaps.values():  # nor for compiling
        semsim.run("wordgramprojected", "demo-cs", overrides={"training.epochs": 1, **overrides})
    first = None
    for label, overrides in swaps.items():
        with tempfile.TemporaryDirectory() as folder:
            semsim.run(
                "wordgramprojected", corpus, folder, {"training.epochs": 1, "keep_checkpoint": False, **overrides}
            )
            seconds = json.loads(Path(folder, "results.json").read_text(encoding="utf-8"))["seconds"]
        first = first or seconds
        times = (f"{key} {seconds[key]:5.1f} s ({seconds[key] / first[key]:.2f}x)" for key in ("train", "total"))
        print(f"{label:<18}", *times, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["stemmers", "plugin"])
    parser.add_argument("path", type=Path)
    arguments = parser.parse_args()
    {"stemmers": stemmers, "plugin": plugin}[arguments.what](arguments.path)


if __name__ == "__main__":
    main()
