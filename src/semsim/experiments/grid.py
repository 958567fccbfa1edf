"""The job that runs every variant of a grid and compares them."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import attrs

from semsim.context import Context
from semsim.corpus.input import TextInput
from semsim.errors import OptionError, SemsimError
from semsim.experiments.combination import CombinationJob
from semsim.experiments.comparison import comparison_sections
from semsim.experiments.inputs import check_streams, is_stream
from semsim.experiments.rows import Row, records
from semsim.experiments.subruns import FailedRunError, NamedJob, SubRun, SubRuns, identity
from semsim.experiments.variants import MOST_RUNS, TOO_MANY, Grid, Variant, expand, grid_of
from semsim.job import Job, Outcome
from semsim.options import choice
from semsim.recipes.drafts import GRID, Draft, factored
from semsim.registry import Registry
from semsim.run_folder import RunFolder
from semsim.workbooks import write_table

VARIANTS_FOLDER = "variants"
COMPARISON_FILE = "comparison.csv"

WaitFor = Callable[[Iterable[SubRun]], None]


@attrs.define(kw_only=True, slots=False)
class GridJob(Job):
    """Compares variants of any job. A recipe needs only the key `grid`; its other keys go to every variant."""

    grid: Grid = choice({}, "what to compare")
    variants: list[Variant] = attrs.field(init=False, factory=list)

    @classmethod
    def from_draft(cls, draft: Draft) -> Self:
        job, runs = cls(grid=grid_of(draft)), 0
        for variant in expand(draft):
            job.variants.append(variant)
            if (runs := runs + len(variant.jobs)) > MOST_RUNS:
                raise OptionError(TOO_MANY)
        _check_distinct(job.variants, draft.registry)
        return job

    def to_recipe(self, registry: Registry) -> dict[str, Any]:
        common, own = factored([variant.jobs[0].to_recipe(registry) for variant in self.variants])
        variants = [
            {"name": variant.name, "group": variant.group, "repeats": len(variant.jobs), **settings}
            for variant, settings in zip(self.variants, own, strict=True)
        ]
        return {**common, GRID: {"keep_models": self.grid.keep_models, "variants": variants}}

    def check(self, context: Context) -> None:
        for variant in self.variants:
            try:
                variant.jobs[0].check(context)
            except SemsimError as error:
                raise OptionError(f"variant {variant.name!r}: {error}") from error
        check_streams([job for _, job in self._all_jobs()], context.registry)

    def estimate(self, context: Context) -> list[str]:
        distinct = {identity(job, context.registry) for _, job in self._all_jobs()}
        return [f"variants: {len(self.variants)}; distinct runs, with repeats and combinations' parts: {len(distinct)}"]

    def run(self, context: Context) -> Outcome:
        saved = {path for _, job in self._queue() if isinstance(job, CombinationJob) for path in job.saved}
        with SubRuns.inside(context, VARIANTS_FOLDER, self._all_jobs(), saved) as runs:
            with self._on_workers(runs, context) as wait_for:
                self._run_all(runs, wait_for, context)
            rows = [_row(variant, runs) for variant in self.variants]
            if not any(row.runs for row in rows):
                shutil.rmtree(runs.root)
                raise SemsimError(f"every variant failed. {rows[0].name}: {rows[0].failures[0]}")
        table = records(rows)
        outcome = Outcome(table, {"variants": table}, comparison_sections(rows))
        if context.folder:
            write_table(context.folder / COMPARISON_FILE, [list(table[0]), *(list(row.values()) for row in table)])
        if not any(row.scores for row in rows):
            outcome.advice.append("Nothing was scored. Give test sets with --analogy or --similarity.")
        if any(isinstance(job, TextInput) and job.corpus.is_demo for _, job in self._all_jobs()):
            outcome.advice.append("This was a demo on generated text, and its scores mean nothing. Give --corpus.")
        outcome.advice.append(f"The charts are in {{run}}/report.html, and the table in {{run}}/{COMPARISON_FILE}")
        return outcome

    def reopen(self, folder: Path, registry: Registry) -> list[dict[str, Any]]:
        return RunFolder(folder).results()["variants"]

    @contextmanager
    def _on_workers(self, runs: SubRuns, context: Context) -> Iterator[WaitFor]:
        """Combinations stay here, and so do runs that read a stream."""
        if not context.cluster:
            yield lambda _: None
            return
        from semsim.experiments.spreading import Spread  # imports Dask

        jobs = [used for named in self._queue() for _, used in _parts(named[1]) or [named]]
        movable = {
            runs[job]: job
            for job in jobs
            if not isinstance(job, CombinationJob) and not (isinstance(job, TextInput) and is_stream(job.corpus))
        }
        with Spread(movable, context.cluster, context) as spread:
            yield spread.wait_for

    def _run_all(self, runs: SubRuns, wait_for: WaitFor, context: Context) -> None:
        queue = list(self._queue())
        last_use = {runs[used]: at for at, named in enumerate(queue) for _, used in (named, *_parts(named[1]))}
        for at, (name, job) in enumerate(queue):
            if isinstance(job, CombinationJob):
                job.shared_runs = runs
            wait_for(runs[used] for _, used in [(name, job), *_parts(job)])
            context.notify(f"[{at + 1}/{len(queue)}] {name}")
            try:
                runs.results(job)
            except FailedRunError as error:
                context.notify(f"{name} failed: {error}")
            for run, last in last_use.items():
                if last == at and not self.grid.keep_models:
                    run.folder.keep_only_summary()

    def _queue(self) -> Iterator[NamedJob]:
        """Every variant's first seed comes before any repeat."""
        for repeat in range(max(len(variant.jobs) for variant in self.variants)):
            for variant in self.variants:
                if repeat < len(variant.jobs):
                    name = f"{variant.group}: " * bool(variant.group) + variant.name
                    yield name + f" (run {repeat + 1})" * bool(repeat), variant.jobs[repeat]

    def _all_jobs(self) -> list[NamedJob]:
        queue = list(self._queue())
        return [*queue, *((f"{name}: {part}", inner) for name, job in queue for part, inner in _parts(job))]


def _parts(job: Job) -> Sequence[NamedJob]:
    return job.trained if isinstance(job, CombinationJob) else []


def _row(variant: Variant, runs: SubRuns) -> Row:
    results, failures = [], []
    for job in variant.jobs:
        try:
            results.append(runs.results(job))
        except FailedRunError as error:
            failures.append(str(error))
    folders = [f"{VARIANTS_FOLDER}/{runs[job].folder.path.name}" for job in variant.jobs]
    return Row(variant.name, results, failures, variant.group, folders)


def _check_distinct(variants: Sequence[Variant], registry: Registry) -> None:
    names: set[tuple[str, str]] = set()
    first_of_job: dict[tuple[str, str], Variant] = {}
    for variant in variants:
        if (variant.group, variant.name) in names:
            raise OptionError(f"grid: two variants are named {variant.name!r}; give each its own `name`")
        names.add((variant.group, variant.name))
        first = first_of_job.setdefault((variant.group, identity(variant.jobs[0], registry)), variant)
        if first.recipe != variant.recipe:
            raise OptionError(
                f"grid: the variants {first.name!r} and {variant.name!r} name different recipes but would be the "
                "same run. The keys beside `grid`, with those from `extends`, replace every variant's own."
            )
