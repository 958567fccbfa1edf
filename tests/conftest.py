import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from semsim.cli import main

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["SEMSIM_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("SEMSIM_DATA", None)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return SHARED_DATA


@pytest.fixture
def cli():
    """Runs a command in this process, and checks its exit status."""

    def invoke(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def start_process():
    """Starts a command as a process of its own, and kills it after the test."""
    processes = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([sys.executable, "-m", "semsim", *map(str, arguments)], **pipes | options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def topics():
    """Groups of made-up words. A word's spelling says nothing about its group."""
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bčdhklmnprřsštvz" for vowel in "aeiouáíý"]
    words = sorted({"".join(rng.choices(syllables, k=3)) for _ in range(200)})
    rng.shuffle(words)
    return [words[start : start + 12] for start in range(0, 96, 12)]


@pytest.fixture(scope="session")
def topic_corpus(topics, tmp_path_factory):
    """A corpus in which each line keeps to one of the `topics`."""
    rng = random.Random(1)
    lines = (" ".join(rng.choices(rng.choice(topics), k=rng.randint(4, 16))) for _ in range(4000))
    path = tmp_path_factory.mktemp("corpus") / "topics.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture
def small():
    """Overrides that make a recipe quick and repeatable."""
    return {"model.dim": 20, "training.threads": 1, "training.sample": 0, "training.window": 3}
