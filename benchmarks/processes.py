"""Measures a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:6.1f} s {self.cpu_seconds:6.1f} s of CPU {self.megabytes:6.0f} MB"


def measure(*arguments, folder=".", **environment):
    """Run Python with `arguments`. semsim's cache is empty, unless `environment` sets SEMSIM_CACHE."""
    with tempfile.TemporaryDirectory(dir=folder) as empty, tempfile.TemporaryFile("w+") as errors:
        environment = os.environ | {"SEMSIM_CACHE": os.path.abspath(empty)} | environment  # noqa: PTH100
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peers do
        command = [sys.executable, *map(str, arguments)]
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True)
        output = child.stdout.read().strip()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            errors.seek(0)
            sys.exit(f"failed: {command}\n{errors.read()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)
