"""What a run tells its observers."""

from collections.abc import Mapping

import attrs


@attrs.frozen
class StageStarted:
    stage: str
    total: float | None = None
    unit: str = ""


@attrs.frozen
class StageAdvanced:
    stage: str
    done: float
    metrics: Mapping[str, float] = attrs.field(factory=dict)


@attrs.frozen
class StageEnded:
    stage: str
    seconds: float
    summary: str = ""
    failed: bool = False


@attrs.frozen
class Notice:
    text: str


Event = StageStarted | StageAdvanced | StageEnded | Notice
