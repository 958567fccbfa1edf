"""What a run reports about its training."""

from collections.abc import Mapping
from typing import Any

from semsim.corpus.encoded import EncodedCorpus
from semsim.embeddings.checkpoints import TrainingState
from semsim.embeddings.plan import Plan, width_of
from semsim.embeddings.settings import Training
from semsim.embeddings.vocabulary import Vocabulary
from semsim.reporting.sections import LineChart, Section, Table


def training_results(
    state: TrainingState, plan: Plan, corpus: EncodedCorpus, vocabulary: Vocabulary, training: Training
) -> dict[str, Any]:
    return {
        "corpus_tokens": corpus.token_count,
        "vocabulary_tokens": int(vocabulary.counts.sum()),
        "words": len(vocabulary),
        "dim": width_of(plan.final),
        "counted_epochs": training.epochs * plan.passes,
        "threads": training.thread_count,
        "seconds": state.seconds,
        "epochs": [{"loss": epoch.mean_loss, "tokens": epoch.tokens} for epoch in state.epochs],
        "curve": state.curve,
    }


def training_sections(results: Mapping[str, Any]) -> list[Section]:
    epochs, curve = results["epochs"], results["curve"]
    figures = {
        "words": f"{results['words']:,}",
        "dimensions": str(results["dim"]),
        "tokens an epoch": f"{epochs[-1]['tokens']:,}",
        "epochs": str(results["counted_epochs"]),
        "loss": f"{epochs[-1]['loss']:.4f}",
        "seconds": f"{results['seconds']:.1f}",
    }
    sections: list[Section] = [Table("Training", list(figures), [list(figures.values())], text_columns=0)]
    if len(epochs) > 1:
        losses = [(number, epoch["loss"]) for number, epoch in enumerate(epochs, 1)]
        sections.append(LineChart("Loss", "epoch", "mean loss of a prediction", {"loss": losses}))
    if curve and (labels := list(curve[0]["scores"])):
        lines = {label: [(point["epochs"], point["scores"][label]) for point in curve] for label in labels}
        sections.append(LineChart("Learning curve", "epochs", "score", lines))
    return sections
