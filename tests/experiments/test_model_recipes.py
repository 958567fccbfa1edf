"""Each model's recipe gives the plan that the thesis describes."""

import pytest

from semsim.embeddings.plan import width_of
from semsim.registry import installed
from semsim.runner import build_job

# `+` sums, `|` joins, `>` predicts; `,` parts the steps of a phase, and `;` the phases.
MODELS = {
    "word2vec": ("word>word", "word", 300),
    "ngramonly": ("ngram>ngram", "ngram", 300),
    "ngram": ("ngram>word", "ngram", 300),
    "wordgram": ("word>word, ngram>word", "word", 300),
    "phasewordgram": ("ngram>word; word>word", "word", 300),
    "wordgramprojected": ("word|ngram>word", "word|ngram", 300),
    "wordgrambasic": ("word+ngram>word", "word+ngram", 300),
    "wordgramcomplete": ("word+ngram>word&ngram", "word+ngram", 300),
    "stemfix": ("stem+suffix>word", "stem+suffix", 300),
    "separatestemfix": ("stem>word, suffix>word", "stem|suffix", 600),
    "phasestemfix": ("stem>word; suffix>word", "stem|suffix", 600),
    "stemfixprojected": ("stem|suffix>word", "stem|suffix", 300),
    "stemfixcomplete": ("stem+suffix>stem&suffix", "stem+suffix", 300),
    "wordfix": ("word+suffix>word", "word", 300),
    "separatewordfix": ("word>word, suffix>word", "word", 300),
    "phasewordfix": ("suffix>word; word>word", "word", 300),
    "wordfixprojected": ("word|suffix>word", "word|suffix", 300),
    "wordstem": ("word+stem>word", "word", 300),
    "separatewordstem": ("word>word, stem>word", "word", 300),
    "phasestemword": ("stem>word; word>word", "word", 300),
    "wordstemprojected": ("word|stem>word", "word|stem", 300),
}


def spell(placements):
    return ("|" if placements[-1].column else "+").join(placed.table.pieces.name for placed in placements)


def spell_step(step):
    return f"{spell(step.inputs)}>{'&'.join(table.pieces.name for table in step.outputs)}"


@pytest.mark.parametrize("name", MODELS)
def test_plan(name):
    job = build_job(name, None, {}, installed())
    plan = job.plan([], installed())
    training = "; ".join(", ".join(map(spell_step, phase.steps)) for phase in plan.phases)
    assert (training, spell(plan.final), width_of(plan.final)) == MODELS[name]
    assert job.training.epochs * len(plan.steps) == 2
    assert len({table for step in plan.steps for table in step.outputs}) == len(plan.steps[0].outputs)
    assert any(phase.handovers for phase in plan.phases) == (name == "phasewordgram")
