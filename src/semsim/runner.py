"""The one runner: it turns a recipe into a job, runs it, and leaves a run folder."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from semsim.cluster.connecting import connected
from semsim.context import Context
from semsim.corpus.input import Corpus
from semsim.errors import OptionError
from semsim.job import Job, Outcome
from semsim.memory import peak_megabytes
from semsim.model import Model
from semsim.options import options_of
from semsim.paths import user_path
from semsim.recipes.drafts import DEFAULT_JOB, Draft, flattened
from semsim.recipes.files import RecipeSource, read_recipe
from semsim.registry import PluginSource, Registry
from semsim.reporting.page import write_report
from semsim.run_folder import RECIPE, REPORT, RunFolder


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
    cluster: str | None = None,
) -> Any:
    """Run a recipe and return what it makes: a `Model` for word vectors, the table's rows for a grid.

    `corpus` replaces the recipe's, `overrides` has the dotted keys of `--set`, and without `out` nothing is
    saved. `progress` shows the command line's display, and `cluster` is an address as for `--cluster`.
    """
    registry = Registry(plugins)
    if progress:
        from semsim.reporting.progress import ProgressDisplay

        registry.add(ProgressDisplay())
    corpus = None if corpus is None else Corpus.from_python(corpus, registry)
    overrides = overrides or {}
    if corpus and corpus.implied_settings:
        overrides = {**_implied_settings(corpus, Draft.of(recipe, overrides, registry)), **overrides}
    job = build_job(recipe, corpus, overrides, registry)
    folder = None if out is None else RunFolder(user_path(out))
    with connected(cluster, job, registry) as context:
        outcome = execute(job, context, folder, resume=resume, overwrite=overwrite)
    if isinstance(outcome.value, Model):
        outcome.value.results = outcome.results
    return outcome.value


def build_job(source: RecipeSource, corpus: Any, overrides: Mapping[str, Any], registry: Registry) -> Job:
    """Read a recipe and check every option in it."""
    draft = Draft.of(source, overrides, registry)
    job = (draft if corpus is None else draft.changed({"corpus": corpus})).job()
    job.check(Context(registry))
    return job


def filled_recipe(job: Job, registry: Registry) -> dict[str, Any]:
    return job.to_recipe(registry)


def execute(
    job: Job, outer: Context, folder: RunFolder | None, *, resume: bool = False, overwrite: bool = False
) -> Outcome:
    """The run gets the plugins and workers of `outer`, and a folder and times of its own."""
    context, registry = attrs.evolve(outer, folder=None, seconds={}, measurements={}), outer.registry
    if resume and (overwrite or folder is None):
        raise OptionError("resuming needs the run's folder, and cannot overwrite it")
    if folder is None:
        return _timed(job, context)
    recipe = filled_recipe(job, registry)
    if resume and folder.awaits_publishing:
        folder.finish_publishing()
    if resume and folder.is_finished and not folder.is_under_way:
        folder.check_same_recipe(recipe, finished=True)
        context.notify(f"{folder.path} is already finished.")
        results = folder.results()
        return Outcome(job.reopen(folder.path, registry), results, headline=results["headline"])
    with folder.working(recipe, resume=resume, overwrite=overwrite) as unfinished:
        outcome = _timed(job, attrs.evolve(context, folder=unfinished))
        seconds = outcome.results["seconds"]
        write_report(unfinished / REPORT, folder.path.resolve().name, outcome.sections, recipe, seconds)
        folder.finish(outcome.results)
    return outcome


def _timed(job: Job, context: Context) -> Outcome:
    started = time.perf_counter()
    with peak_megabytes() as peak:
        outcome = job.run(context)
    seconds = {**context.seconds, "total": time.perf_counter() - started}
    name = context.registry.name_of(job)
    costs = {"seconds": seconds, "megabytes": peak(), **context.measurements}
    return attrs.evolve(outcome, results={"job": name, **outcome.results, "headline": outcome.headline, **costs})


def _implied_settings(corpus: Corpus, draft: Draft) -> dict[str, Any]:
    """A run that is trained further keeps its own way of cutting text, whatever form the new text has."""
    job = draft.registry.find("job", str(draft.data.get("job", DEFAULT_JOB)))
    names = {field.name for field in options_of(job)}
    if "corpus" in names and "tokenizer" not in names:
        return {}  # it has no tokenizer to set
    start = flattened(draft.data).get("training.start_from")
    is_run = isinstance(start, str | Path) and (user_path(start) / RECIPE).is_file()
    earlier = read_recipe(user_path(str(start)) / RECIPE) if is_run else {}
    return {key: earlier.get(key, value) for key, value in corpus.implied_settings.items()}
