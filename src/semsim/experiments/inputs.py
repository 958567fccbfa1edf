"""What several jobs read: checked before the first one starts, and unchanged when they resume."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from semsim.cache import file_digest
from semsim.context import Context
from semsim.corpus.input import Corpus, TextInput
from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.vector_job import VectorJob
from semsim.errors import OptionError, SemsimError
from semsim.job import Job
from semsim.loading import model_file
from semsim.options import options_of, walk
from semsim.paths import split_worksheet
from semsim.protocols import Evaluator
from semsim.recipes.building import describe
from semsim.registry import Registry
from semsim.sources import Source
from semsim.storage import write_text

INPUTS_FILE = "inputs.json"
NOT_READING = ("language", "stages")
"""The input options that do not change how the text is read."""


def check_streams(jobs: Sequence[Job], registry: Registry) -> None:
    streams = [job.corpus for job in _readings(jobs, registry) if is_stream(job.corpus)]
    if len(streams) > len(set(streams)):
        raise OptionError(
            "the corpus is a stream, which can be read only once, and these runs each need to read it in their "
            "own way. Save it as a file."
        )


def prepare_inputs(jobs: Sequence[Job], saved: Iterable[Path], context: Context) -> dict[str, str]:
    """Read the test sets and encode the corpora, so that a bad one stops the run now.

    Returns their digests, and those of the `saved` models.
    """
    for evaluator in _share_evaluators(jobs, context.registry):
        evaluator.prepare()
    digests = {}
    for job in _readings(jobs, context.registry):
        if isinstance(job, TokenizedInput):
            encoded = job.prepare_corpus(context)
            if is_stream(job.corpus):
                digests[str(job.corpus)] = encoded.key
    sources = {source.name: source for source in _sources(jobs)}
    paths = (split_worksheet(path)[0] for source in sources.values() for path in source.files())
    files = set(filter(Path.is_file, paths))
    return digests | {str(file): file_digest(file) for file in (*files, *map(model_file, saved))}


def check_unchanged(digests: dict[str, str], folder: Path) -> None:
    """Runs that finished before a resume must have seen the same data as the rest will."""
    folder.mkdir(exist_ok=True)
    path = folder / INPUTS_FILE
    if not path.is_file():
        write_text(path, json.dumps(digests))
    elif changed := sorted(json.loads(path.read_text(encoding="utf-8")).items() ^ digests.items()):
        raise SemsimError(f"cannot resume: {changed[0][0]} has changed. Pass --overwrite to start again.")


def _readings(jobs: Sequence[Job], registry: Registry) -> list[TextInput]:
    """One job for each time that a corpus will be read."""
    readings: dict[Any, TextInput] = {}
    for job in jobs:
        if isinstance(job, TokenizedInput):
            options = [
                getattr(job, field.name) for field in options_of(TokenizedInput) if field.name not in NOT_READING
            ]
            readings.setdefault(repr(describe(options, registry)), job)
        elif isinstance(job, TextInput):
            readings[id(job)] = job
    return list(readings.values())


def _share_evaluators(jobs: Sequence[Job], registry: Registry) -> list[Evaluator]:
    """Give equal tests one object, because each holds its test set in memory."""
    shared: dict[str, Evaluator] = {}
    for job in jobs:
        if isinstance(job, VectorJob):  # in place, because a combination holds the same list
            job.evaluate[:] = [shared.setdefault(repr(describe(test, registry)), test) for test in job.evaluate]
    return list(shared.values())


def _sources(jobs: Sequence[Job]) -> Iterator[Source]:
    for part in walk(list(jobs)):
        yield from part.sources if isinstance(part, Corpus) else [part] if isinstance(part, Source) else []


def is_stream(corpus: Corpus) -> bool:
    files = (file for source in corpus.sources if not source.catalogue for file in source.files())
    return corpus.items is not None or not all(file.is_file() for file in files)
