"""Writes report.html: one file that needs no network. Whatever the text holds, it stays text."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from semsim.recipes.syntax import dump_yaml
from semsim.reporting import geometry
from semsim.reporting.sections import Bar, BarChart, GroupList, Section
from semsim.storage import atomic_write


def write_report(
    path: Path, title: str, sections: Sequence[Section], recipe: Mapping[str, Any], seconds: Mapping[str, float]
) -> None:
    stages = [Bar(stage, time, f"{time:,.2f} s") for stage, time in seconds.items() if stage != "total"]
    times = [BarChart("Time of each stage", stages)] if stages else []
    page = _template().render(
        title=title, sections=[*sections, *times], recipe=dump_yaml(recipe), seconds=seconds["total"]
    )
    with atomic_write(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")  # a file's name may not be valid Unicode


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["geometry"] = geometry
    environment.filters |= {"kind": lambda section: type(section).__name__, "as_lists": _as_lists}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("report.html")


def _as_lists(section: GroupList) -> list[Any]:
    """The compact form that groups.js reads."""
    return [
        [group.heading, group.note, [[member.text, member.note, member.evidence] for member in group.members]]
        for group in section.groups
    ]
