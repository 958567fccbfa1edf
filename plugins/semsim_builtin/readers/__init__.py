"""Formats of corpus files."""

from semsim import Component, hookimpl


@hookimpl
def semsim_readers() -> list[Component]:
    return [
        Component("text", f"{__name__}.text:PlainText"),
    ]
