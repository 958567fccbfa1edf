"""The job that trains or loads several models and combines them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs

from semsim.context import Context
from semsim.embeddings.checkpoints import CHECKPOINT_FILE
from semsim.embeddings.evaluation import evaluate
from semsim.embeddings.vector_job import DEMO_ADVICE, VectorJob
from semsim.errors import OptionError, SemsimError
from semsim.experiments.comparison import comparison_table
from semsim.experiments.inputs import check_streams
from semsim.experiments.rows import Row
from semsim.experiments.subruns import FailedRunError, SubRuns, folder_name, inner_draft, inner_job
from semsim.experiments.vectors import Method, checked_drops, checked_weights, combine, first_columns
from semsim.job import Job, Outcome
from semsim.loading import load
from semsim.model import MODEL_FILE, Model
from semsim.options import REQUIRED, option, options_of
from semsim.paths import user_path
from semsim.protocols import Evaluator
from semsim.recipes.building import build, build_options, describe
from semsim.recipes.drafts import Draft, factored, flattened
from semsim.recipes.files import recipe_name
from semsim.recipes.merging import override
from semsim.registry import Registry

PARTS_FOLDER = "parts"
START_FROM = "training.start_from"


@attrs.define(kw_only=True, slots=False)
class CombinationJob(Job):
    """Joins or sums the vectors of several models. The recipe's other keys go to every part that is trained."""

    parts: list[Any] = option(REQUIRED, "each a recipe's name, `{recipe: NAME, KEY: VALUE}` or `{saved: MODEL}`")
    method: Method = option("concat", "how the parts' vectors are put together")
    weights: list[float] | None = option(None, "the length of each part's vector; by default 1")
    centre: bool = option(False, "take each part's mean direction away first")
    drop_axes: list[int] | None = option(None, "for each part, how many of its main axes to take away")
    dim: int | None = option(None, "keep at most this many of the result's main axes", at_least=1)

    members: list[tuple[str, VectorJob | Path]] = attrs.field(init=False, factory=list)
    evaluators: list[Evaluator] = attrs.field(init=False, factory=list)
    notices: list[str] = attrs.field(init=False, factory=list)
    shared_runs: SubRuns | None = attrs.field(init=False, default=None)
    """Set by a grid, whose other variants may have trained the same parts."""

    @classmethod
    def from_draft(cls, draft: Draft) -> Self:
        own, shared = draft.split([field.name for field in options_of(cls)])
        job = build_options(cls, own, draft.registry)
        job.weights = checked_weights(job.weights, len(job.parts))
        for at, part in enumerate(job.parts):
            try:
                job.members.append(_member(part, at, shared, [name for name, _ in job.trained]))
            except SemsimError as error:
                raise OptionError(f"parts.{at}: {error}") from error
        job.notices = list(_overruled(shared, job.parts))
        if job.trained:
            job.evaluators = job.trained[0][1].evaluate
        else:
            job.evaluators = build_options(_SavedPartsOptions, shared.data, draft.registry).evaluate
        return job

    def to_recipe(self, registry: Registry) -> dict[str, Any]:
        recipes = [part.to_recipe(registry) for _, part in self.trained]
        common, own = factored(recipes or [{"evaluate": describe(self.evaluators, registry)}])
        parts = [{"saved": str(part)} if isinstance(part, Path) else own.pop(0) for _, part in self.members]
        parts = [{"name": name, **part} for (name, _), part in zip(self.members, parts, strict=True)]
        common.pop("job", None)
        return {**super().to_recipe(registry), "parts": parts, **common}

    @property
    def trained(self) -> list[tuple[str, VectorJob]]:
        return [(name, part) for name, part in self.members if isinstance(part, VectorJob)]

    @property
    def saved(self) -> list[Path]:
        return [part for _, part in self.members if isinstance(part, Path)]

    def check(self, context: Context) -> None:
        for name, part in self.trained:
            try:
                part.check(context)
            except SemsimError as error:
                raise OptionError(f"the part {name}: {error}") from error
        check_streams([part for _, part in self.trained], context.registry)
        widths = [_width(part, context.registry) for _, part in self.members]
        first_columns(self.method, widths)
        checked_drops(self.drop_axes, widths)

    def estimate(self, context: Context) -> list[str]:
        return [f"{name}: {line}" for name, part in self.trained for line in part.estimate(context)]

    def run(self, context: Context) -> Outcome:
        for notice in self.notices:
            context.notify(notice)
        if self.shared_runs:
            return self._run(self.shared_runs, context)
        if not self.trained:  # nothing to resume, so no folder of parts
            return self._run(SubRuns(context, Path(PARTS_FOLDER)), context)
        with SubRuns.inside(context, PARTS_FOLDER, self.trained) as runs:
            return self._run(runs, context)

    def reopen(self, folder: Path, registry: Registry) -> Model:
        return load(folder, registry=registry)

    def _run(self, runs: SubRuns, context: Context) -> Outcome:
        for evaluator in self.evaluators:
            evaluator.prepare()
        rows = [Row(name, [_results(name, part, runs)]) for name, part in self.trained]
        with context.stage("combine") as progress:
            models = [part if isinstance(part, Path) else runs.value(part) for _, part in self.members]
            model = combine(
                models,
                self.method,
                self.weights,
                centre=self.centre,
                drop_axes=self.drop_axes,
                dim=self.dim,
                registry=context.registry,
            )
            progress.summary = f"{len(model):,} words in common, {model.vector_size} dimensions"
        if context.folder:
            with context.stage("save"):
                model.save(context.folder / MODEL_FILE, context.registry)
        outcome = Outcome(model, {})
        if self.evaluators:
            with context.stage("evaluate"):
                outcome = evaluate(model, self.evaluators, context)
        outcome.results["training"] = summary = {"words": len(model), "dim": model.vector_size}
        if len(rows) == len(self.members):
            for cost in ("counted_epochs", "seconds"):
                summary[cost] = sum(row.runs[0]["training"][cost] for row in rows)
        if rows:
            whole = Row(self.method, [{**outcome.results, "headline": outcome.headline}])
            outcome.sections.insert(0, comparison_table("The parts and their combination", [*rows, whole]))
        if any(part.corpus.is_demo for _, part in self.trained):
            outcome.advice.append(DEMO_ADVICE)
        return outcome


@attrs.frozen(kw_only=True)
class _SavedPartsOptions:
    """With nothing to train, any other setting would go unused."""

    evaluate: list[Evaluator] = option([], "tests to score the combination on")


def _member(part: Any, at: int, shared: Draft, trained_before: Sequence[str]) -> tuple[str, VectorJob | Path]:
    settings = dict(part) if isinstance(part, Mapping) else {"recipe": part}
    name = settings.pop("name", None)
    if "saved" in settings:
        path: Path = build(Path, settings.pop("saved"), shared.registry)
        if settings:
            raise OptionError(f"a saved model takes no settings, such as {next(iter(settings))!r}")
        return str(name or path.name), path
    recipe = settings.pop("recipe", None)
    if part is None:
        raise OptionError("the part is empty")
    draft = inner_draft(shared, recipe).changed(settings)
    name = str(name or (recipe_name(recipe) if recipe else f"part {at + 1}"))
    job = inner_job(_continuing_its_part(draft, [*trained_before, name]))
    if not isinstance(job, VectorJob):
        raise OptionError("a part must be a recipe that trains one model, or `{saved: MODEL}`")
    return name, job


def _continuing_its_part(draft: Draft, names: Sequence[str]) -> Draft:
    """If training starts from a combination's run, the last of the named parts starts from its namesake there."""
    start = flattened(draft.data).get(START_FROM)
    if not isinstance(start, str | Path) or not (parts := user_path(start) / PARTS_FOLDER).is_dir():
        return draft
    folders: list[str] = []
    for name in names:
        folders.append(folder_name(name, folders))
    if not (parts / folders[-1] / CHECKPOINT_FILE).is_file():
        raise OptionError(
            f"{start} has no checkpoint of the part {names[-1]}. "
            "A combination can be trained further only if it was run with keep_checkpoint=true."
        )
    return draft.changed({START_FROM: str(parts / folders[-1])})


def _overruled(shared: Draft, parts: Sequence[Any]) -> Iterator[str]:
    """A notice for each setting that is given beside the recipe, as with `--set`, and that a part sets itself."""
    own = [flattened(override({}, part)) if isinstance(part, Mapping) else {} for part in parts]
    for key in dict.fromkeys(key for layer in shared.layers[1:] for key in flattened(layer)):
        if keys := [f"parts.{at}.{key}" for at, settings in enumerate(own) if key in settings]:
            yield f"{key} does not reach the parts that have their own. To change those, set {', '.join(keys)}."


def _width(part: VectorJob | Path, registry: Registry) -> int:
    if isinstance(part, Path):
        return load(part, registry=registry).vector_size
    return part.width(registry)


def _results(name: str, part: Job, runs: SubRuns) -> dict[str, Any]:
    try:
        return runs.results(part)
    except FailedRunError as error:
        raise SemsimError(f"the part {name} failed: {error}") from error
