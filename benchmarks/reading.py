"""Times encoding a large corpus, finding phrases, and cleaning a wiki dump. Each case is a fresh process.

    python benchmarks/reading.py scale CORPUS     # once and ten times over
    python benchmarks/reading.py phrases CORPUS   # beside gensim's Phrases
    python benchmarks/reading.py wiki DUMP        # beside mwparserfromhell and gensim's filter_wiki

Times include Python's start. numba's cache is warm, and semsim's own is empty.
"""

import argparse
import bz2
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import measure
from xopen import xopen

ENCODE = """
from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.corpus.preparing import TokenizedInput
from semsim.recipes.building import build_options
context = Context()
options = dict(corpus=Corpus.from_python({corpus}, context.registry), stages={stages})
print(build_options(TokenizedInput, options, context.registry).prepare_corpus(context).token_count, 'tokens')
"""
GENSIM_PHRASES = """
from gensim.models.phrases import Phrases
from gensim.models.word2vec import LineSentence
phrases = Phrases(LineSentence('tokens.txt'), min_count=5, threshold=100).freeze()
print(sum(len(phrases[line]) for line in LineSentence('tokens.txt')), 'tokens')
"""
OUR_WIKI = """
from pathlib import Path
from semsim.textfiles import TextFile
from semsim_builtin.readers.mediawiki import MediaWiki
print(sum(map(len, MediaWiki().read(TextFile(Path('dump.xml.bz2'))))), 'characters')
"""
THEIR_WIKI = """
import bz2
from xml.etree.ElementTree import iterparse
{clean}
texts = (element.text or '' for _, element in iterparse(bz2.open('dump.xml.bz2')) if element.tag.endswith('}}text'))
print(sum(len(clean(text)) for text in texts), 'characters')
"""
CLEANERS = {
    "gensim's filter_wiki": "from gensim.corpora.wikicorpus import filter_wiki as clean",
    "mwparserfromhell": "from mwparserfromhell import parse; clean = lambda text: parse(text).strip_code()",
}
DUMP_COPIES = 4


def report(label, code):
    cost = measure("-c", code)
    print(f"{label:<34} {cost}   {cost.output}", flush=True)


def encoding(corpus, stages=()):
    return ENCODE.format(corpus=corpus, stages=list(stages))


def lines_of(corpus):
    for path in sorted(corpus.iterdir()) if corpus.is_dir() else [corpus]:
        with xopen(path, threads=0) as file:
            yield from file


def scale(corpus):
    for times in (1, 10):
        with Path("a.txt").open("w") as file:
            for _ in range(times):
                file.writelines(lines_of(corpus))
        report(f"{times} times", encoding("'a.txt'"))


def phrases(corpus):
    prepare = f"import semsim; semsim.prepare({str(corpus)!r}, 'tokens.txt')"
    subprocess.run([sys.executable, "-c", prepare], env=os.environ | {"SEMSIM_CACHE": "kept"}, check=True)
    report("no phrases", encoding("'tokens.txt'"))
    report("one pass", encoding("'tokens.txt'", [{"phrases": {"thresholds": 100, "punctuation": True}}]))
    report("the default two passes", encoding("'tokens.txt'", ["phrases"]))
    report("gensim, one pass", GENSIM_PHRASES)


def wiki(dump):
    start, pages, end = re.fullmatch(rb"(.*?)(<page>.*</page>)(.*)", bz2.decompress(dump.read_bytes()), re.S).groups()
    streams = [bz2.compress(start), bz2.compress(pages) * DUMP_COPIES, bz2.compress(end)]
    Path("dump.xml.bz2").write_bytes(b"".join(streams))
    print(f"{DUMP_COPIES * len(pages) / 1e6:.0f} MB of XML")
    report("semsim", OUR_WIKI)
    for name, clean in CLEANERS.items():
        report(name, THEIR_WIKI.format(clean=clean))


def main():
    cases = {case.__name__: case for case in (scale, phrases, wiki)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("case", choices=cases)
    parser.add_argument("path", type=lambda path: Path(path).absolute())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        report("start-up, with any compiling", encoding("['a b'] * 9", ["phrases"]))
        cases[arguments.case](arguments.path)


if __name__ == "__main__":
    main()
