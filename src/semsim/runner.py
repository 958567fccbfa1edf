"""The one runner: it turns a recipe into a job, runs it, and leaves a run folder."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.errors import OptionError
from semsim.job import Job, Outcome
from semsim.recipes.drafts import Draft
from semsim.recipes.files import RecipeSource
from semsim.registry import PluginSource, Registry
from semsim.reporting.page import write_report
from semsim.run_folder import REPORT, RunFolder


def run(
    recipe: RecipeSource,
    corpus: Any = None,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    plugins: Iterable[PluginSource] = (),
    progress: bool = False,
) -> Any:
    """Run a recipe and return what it makes: a `Model` for word vectors, the table's rows for a grid.

    `corpus` replaces the recipe's, `overrides` has the dotted keys of `--set`, and without `out` nothing is
    saved. `progress` shows the command line's display.
    """
    registry = Registry(plugins)
    if progress:
        from semsim.reporting.progress import ProgressDisplay

        registry.add(ProgressDisplay())
    corpus = None if corpus is None else Corpus.from_python(corpus, registry)
    as_given = {"tokenizer": "whitespace"} if corpus and corpus.is_tokenized else {}
    job = build_job(recipe, corpus, {**as_given, **(overrides or {})}, registry)
    folder = None if out is None else RunFolder(Path(out).expanduser())
    return execute(job, registry, folder, resume=resume, overwrite=overwrite).value


def build_job(source: RecipeSource, corpus: Any, overrides: Mapping[str, Any], registry: Registry) -> Job:
    """Read a recipe and check every option in it."""
    draft = Draft.of(source, overrides, registry)
    job = (draft if corpus is None else draft.changed({"corpus": corpus})).job()
    job.check(Context(registry))
    return job


def filled_recipe(job: Job, registry: Registry) -> dict[str, Any]:
    return job.to_recipe(registry)


def execute(
    job: Job, registry: Registry, folder: RunFolder | None, *, resume: bool = False, overwrite: bool = False
) -> Outcome:
    if resume and (overwrite or folder is None):
        raise OptionError("resuming needs the run's folder, and cannot overwrite it")
    if folder is None:
        return job.run(Context(registry))
    recipe = filled_recipe(job, registry)
    if resume and folder.awaits_publishing:
        folder.finish_publishing()
    if resume and folder.is_finished and not folder.is_under_way:
        folder.check_same_recipe(recipe, finished=True)
        Context(registry).notify(f"{folder.path} is already finished.")
        results = folder.results()
        return Outcome(job.reopen(folder.path, registry), results, headline=results["headline"])
    with folder.working(recipe, resume=resume, overwrite=overwrite) as unfinished:
        context, started = Context(registry, unfinished), time.perf_counter()
        outcome = job.run(context)
        seconds = {**context.seconds, "total": time.perf_counter() - started}
        results = {"job": registry.name_of(job), **outcome.results, "headline": outcome.headline, "seconds": seconds}
        write_report(unfinished / REPORT, folder.path.resolve().name, outcome.sections, recipe, seconds)
        folder.finish(results)
    return attrs.evolve(outcome, results=results)
