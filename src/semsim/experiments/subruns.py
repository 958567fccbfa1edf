"""The runs inside a grid or a combination. Each has a run folder of its own, and equal jobs share one."""

import re
import shutil
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any, Self

import attrs
from safetensors import SafetensorError

from semsim.cache import scratch_folder
from semsim.context import Context
from semsim.errors import OptionError, SemsimError
from semsim.experiments.inputs import INPUTS_FILE, check_unchanged, prepare_inputs
from semsim.job import Job
from semsim.recipes.drafts import Draft, flattened
from semsim.registry import Registry
from semsim.run_folder import RunFolder
from semsim.runner import execute
from semsim.storage import write_text
from semsim.workers import ClusterError

FAILURE_FILE = "failure.txt"
LONGEST_FOLDER_NAME = 60
MODEL_KEYS = ("model.architecture", "model.inputs")

NamedJob = tuple[str, Job]


class FailedRunError(SemsimError):
    """The run's own settings were at fault, as when it diverges, so other runs can go on."""


@attrs.frozen(eq=False)
class SubRun:
    name: str
    folder: RunFolder

    @property
    def failure(self) -> Path:
        return self.folder.path / FAILURE_FILE

    @property
    def is_over(self) -> bool:
        return self.folder.is_finished or self.failure.is_file()

    def attempt(self, job: Job, context: Context) -> None:
        """Run `job`, or what is left of it. If its own settings are at fault, that is recorded and not raised."""
        try:
            with context.stage(self.name) as progress:
                headline = execute(job, context, self.folder, resume=True).headline
                progress.summary = ", ".join(f"{label} {round(score, 3):,}" for label, score in headline.items())
        except ClusterError:
            raise
        except SemsimError as error:
            if isinstance(error.__cause__, OSError | SafetensorError):  # a full disk, say: worth a resume
                raise
            self.folder.path.mkdir(parents=True, exist_ok=True)
            write_text(self.failure, str(error))


@attrs.define
class SubRuns:
    context: Context
    root: Path
    _runs: dict[str, SubRun] = attrs.field(factory=dict)

    @classmethod
    @contextmanager
    def inside(
        cls, context: Context, subfolder: str, jobs: Sequence[NamedJob], saved: Iterable[Path] = ()
    ) -> Iterator[Self]:
        """`jobs` are all that will be asked for. Their order settles the folders' names.

        `saved` are the models that they read.
        """
        digests = prepare_inputs([job for _, job in jobs], saved, context)
        with nullcontext(context.folder) if context.folder else scratch_folder() as parent:
            runs = cls(context, Path(parent, subfolder))
            check_unchanged(digests, runs.root)
            for name, job in jobs:
                runs._add(name, job)
            try:
                yield runs
            except SemsimError:  # the user may now mend the cause, such as a lack of memory, and resume
                for failure in runs.root.glob(f"*/{FAILURE_FILE}"):
                    failure.unlink()
                raise

    def __getitem__(self, job: Job) -> SubRun:
        return self._runs[identity(job, self.context.registry)]

    def results(self, job: Job) -> dict[str, Any]:
        """Run `job`, or what is left of it, unless it has already finished or failed."""
        run = self[job]
        if not run.is_over:
            run.attempt(job, self.context)
        if run.failure.is_file():
            shutil.rmtree(run.folder.unfinished, ignore_errors=True)
            raise FailedRunError(run.failure.read_text(encoding="utf-8"))
        return run.folder.results()

    def value(self, job: Job) -> Any:
        """What `semsim.run` would return for a finished job."""
        return job.reopen(self[job].folder.path, self.context.registry)

    def _add(self, name: str, job: Job) -> None:
        key = identity(job, self.context.registry)
        if key not in self._runs:
            taken = {INPUTS_FILE, *(run.folder.path.name for run in self._runs.values())}
            self._runs[key] = SubRun(name, RunFolder(self.root / folder_name(name, taken)))


def identity(job: Job, registry: Registry) -> str:
    return repr(job.to_recipe(registry))


def inner_draft(shared: Draft, recipe: Any) -> Draft:
    """`shared` laid over `recipe`, unless that would train another model under the recipe's name."""
    draft = shared.over(recipe)
    if recipe is not None:
        named, given, used = (
            [flattened(settings).get(key) for key in MODEL_KEYS]
            for settings in (draft.layers[0], shared.data, draft.data)
        )
        if all(named) and all(given) and given == used != named:
            raise OptionError(
                f"nothing would be left of the model {recipe}: the shared keys, with those from `extends`, "
                f"replace its {' and '.join(MODEL_KEYS)}. To compare or combine models, leave out `extends`."
            )
    return draft


def inner_job(draft: Draft) -> Job:
    """It keeps no last checkpoint unless asked to, because that is several times the size of the model."""
    job = draft.job()
    if hasattr(job, "keep_checkpoint") and "keep_checkpoint" not in draft.data:
        job.keep_checkpoint = False
    return job


def folder_name(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"[^\w.]+", "-", name.lower())[:LONGEST_FOLDER_NAME].strip("-.") or "run"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)
