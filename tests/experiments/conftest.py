import random

import pytest

ENDINGS = ("a", "ou", "ami", "ách")


@pytest.fixture(scope="session")
def paradigms(topics):
    """[topic][stem][ending]. The first four topics are enough, and keep the runs short."""
    return [[[f"{stem}k{ending}" for ending in ENDINGS] for stem in topic[:8]] for topic in topics[:4]]


@pytest.fixture(scope="session")
def inflected_corpus(paradigms, tmp_path_factory):
    """Each line keeps to one topic, and its words take any ending."""
    rng = random.Random(2)
    lines = (" ".join(map(rng.choice, rng.choices(rng.choice(paradigms), k=10))) for _ in range(2000))
    path = tmp_path_factory.mktemp("corpus") / "inflected.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def questions(paradigms, tmp_path_factory):
    """Two sections of analogies; one question in five has an unknown word."""
    lines = []
    for section, ending in (("plain", 1), ("gram-ending", 2)):
        lines.append(f": {section}")
        lines += [f"{a[0]} {a[ending]} {b[0]} {b[ending]}" for a, b, *_ in paradigms]
        lines.append("qq ww xx yy")
    path = tmp_path_factory.mktemp("tests") / "questions.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture
def quick(small, inflected_corpus, questions):
    """Overrides for a quick, repeatable and scored run."""
    return {**small, "corpus": str(inflected_corpus), "evaluate": [{"analogy": str(questions)}]}


@pytest.fixture
def quick_arguments(small, inflected_corpus, questions):
    settings = [argument for key, value in small.items() for argument in ("--set", f"{key}={value}")]
    return ["--corpus", inflected_corpus, "--analogy", questions, *settings]


@pytest.fixture
def stages():
    """An observer plugin that lists the stages as they start. Set `on_start` to interfere."""
    from semsim import hookimpl
    from semsim.events import StageStarted

    class Stages:
        def __init__(self):
            self.started = []
            self.on_start = lambda name: None

        @hookimpl
        def semsim_event(self, event):
            if isinstance(event, StageStarted):
                self.started.append(event.stage)
                self.on_start(event.stage)

    return Stages()
