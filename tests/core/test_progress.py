import io
import re
import time
from unittest.mock import Mock

import pytest

from semsim.events import StageAdvanced, StageEnded, StageStarted
from semsim.reporting import progress


@pytest.fixture
def shown(monkeypatch):
    """What standard error gets for a stage that is a quarter done after 100 seconds."""

    def show(*, on_terminal):
        clock = Mock(wraps=time)
        monkeypatch.setattr(progress, "time", clock)
        monkeypatch.setattr("sys.stderr", stderr := io.StringIO())
        for name, value in {"TERM": "xterm", "COLUMNS": "80", "TTY_COMPATIBLE": str(int(on_terminal))}.items():
            monkeypatch.setenv(name, value)
        display = progress.ProgressDisplay()
        display.semsim_event(StageStarted("train", 280e6, "words"))
        started = round(time.monotonic())
        for seconds, done in (0, 0), (100, 70e6):
            clock.monotonic.return_value = started + seconds
            display.semsim_event(StageAdvanced("train", done, {"loss": 1.5, "rate": 0.02}))
        display._bars.refresh()
        display.semsim_event(StageEnded("train", 400, "all done"))
        return stderr.getvalue()

    return show


STATUS = "25%  700.0k words/s  loss 1.5000  rate 0.0200  0:05:00 left"


def test_a_log_gets_plain_lines(shown):
    assert shown(on_terminal=False) == f"train: {STATUS}\ntrain           400.0 s  all done\n"


def test_the_bar_leaves_room_for_the_echo_of_ctrl_c_in_80_columns(shown):
    lines = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown(on_terminal=True)).splitlines()
    bar = next(line for line in lines if STATUS in line)
    assert len(bar + "^C") < 80
