"""A plugin whose components kill a process of the test's own cluster, once."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import attrs

from semsim import Component, hookimpl
from semsim.embeddings.schedule import Schedule, Tally
from semsim.options import option
from semsim.protocols import Tokenizer, Trainer


def spring(trap):
    """The file holds the id of the process to kill, or nothing for this one."""
    with suppress(FileNotFoundError):
        victim = trap.rename(trap.with_suffix(".sprung")).read_text()
        os.kill(int(victim or os.getpid()), signal.SIGKILL)


@attrs.frozen
class Fatal(Tokenizer):
    wordwise = True
    trap: Path = option(None, "sprung by the word `úpěl`")

    def separate(self, text):
        if "úpěl" in text:
            spring(self.trap)
        return text


@attrs.frozen
class Marking(Trainer):
    """Adds 1 to the output row with the chunk's number, so the table shows how often each chunk was trained."""

    trap: Path = option(None, "sprung by chunk 40")
    brake: Path | None = option(None, "while this file exists, each chunk takes half a second")

    def check(self, plan, training):
        pass

    def prepare(self, step, weights, corpus, vocabulary, training):
        numbers = {chunk.seed: number for number, chunk in enumerate(Schedule(len(corpus.tokens), 1, training))}

        def train(chunk):
            if chunk.rate:
                weights[step.outputs[0].name][numbers[chunk.seed]] += 1
                time.sleep(0.5 if self.brake and self.brake.exists() else 0)
            if numbers[chunk.seed] == 40:
                spring(self.trap)
            return Tally(predictions=1, tokens=1)

        return train


@hookimpl
def semsim_tokenizers():
    return [Component("fatal", Fatal)]


@hookimpl
def semsim_trainers():
    return [Component("marking", Marking)]
