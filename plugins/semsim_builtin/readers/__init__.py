"""Formats of corpus files."""

from semsim import Component, hookimpl


@hookimpl
def semsim_readers() -> list[Component]:
    return [
        Component("text", f"{__name__}.text:PlainText"),
        Component("jsonl", f"{__name__}.records:JsonLines"),
        Component("csv", f"{__name__}.records:Table"),
        Component("conllu", f"{__name__}.conllu:Conllu"),
        Component("mediawiki", f"{__name__}.mediawiki:MediaWiki"),
    ]
