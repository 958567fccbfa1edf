import pytest

import semsim


@pytest.fixture
def columns_file(tmp_path):
    """Writes sentences such as `Acme/ORG bought:buy Zeta_Corp/ORG` as a column file."""

    def write(sentences, name="corpus.conll"):
        lines = []
        for sentence in sentences:
            for item in sentence.split():
                words, _, kind = item.partition("/")
                for at, word in enumerate(words.split("_")):
                    form, _, lemma = word.partition(":")
                    lines.append(f"{form}\t{lemma or form}\t" + (f"{'I' if at else 'B'}-{kind}" if kind else "O"))
            lines.append("")
        path = tmp_path / name
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def mine(columns_file):
    """Runs the thesis's or Sekine's miner with no size limits, but for those given."""

    def run(sentences, miner="thesis", language="en", out=None, settings=(), **options):
        options = {"min_count": 1, "min_domain": 1, "min_cluster": 1, **options}
        overrides = {"language": language, "miner": {miner: options}, **dict(settings)}
        return semsim.run("paraphrases-thesis", corpus=columns_file(sentences), out=out, overrides=overrides)

    return run
