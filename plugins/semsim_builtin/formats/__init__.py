"""Vector files of other tools, and semsim's own."""

from semsim import Component, hookimpl


@hookimpl
def semsim_formats() -> list[Component]:
    return [
        Component("word2vec-text", f"{__name__}.word2vec:Word2VecText"),
        Component("word2vec-binary", f"{__name__}.word2vec:Word2VecBinary"),
        Component("glove", f"{__name__}.word2vec:Glove"),
        Component("fasttext", f"{__name__}.fasttext.format:FastText"),
        Component("projector", f"{__name__}.projector:Projector"),
        Component("semsim", f"{__name__}.own:Semsim"),
    ]


@hookimpl
def semsim_composers() -> list[Component]:
    return [
        Component("fasttext", f"{__name__}.fasttext.buckets:HashedNgrams"),
    ]
