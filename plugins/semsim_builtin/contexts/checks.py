"""Refusals that several kinds of contexts share. `name` is the kind's name in recipes."""

from collections.abc import Iterable

from semsim.corpus.preparing import TokenizedInput
from semsim.embeddings.examples import Windows
from semsim.embeddings.plan import Plan
from semsim.embeddings.settings import Training
from semsim.errors import OptionError
from semsim.sources import Source


def check_order_ignored(name: str, plan: Plan) -> None:
    if any(step.examples != Windows() for step in plan.steps):
        raise OptionError(f"{name} contexts need a model.architecture that ignores word order")


def check_words_predicted(name: str, plan: Plan, training: Training) -> None:
    """For contexts that put pairs of their own in place of skip-gram's."""
    check_order_ignored(name, plan)
    if training.objective != "skipgram":
        raise OptionError(f"{name} contexts are predicted one by one, so training.objective must be skipgram")
    if not all(table.pieces.are_words for step in plan.steps for table in step.outputs):
        raise OptionError(f"{name} contexts need a model.architecture that predicts words, and not pieces")
    if plan.output_share:
        raise OptionError(f"with {name} contexts the output vectors are not the words', so model.outputs must be 0")


def check_no_stages(name: str, text: TokenizedInput) -> None:
    if text.stages:
        raise OptionError(f"{name} contexts need each token to stay in its place, so they take no `stages`")


def check_demo_replaced(key: str, sources: Iterable[Source], text: TokenizedInput) -> None:
    if not text.corpus.is_demo and any(source.is_demo for source in sources):
        raise OptionError(f"the corpus is yours, but {key} is still the demo's. Pass --set {key}=FILE")
