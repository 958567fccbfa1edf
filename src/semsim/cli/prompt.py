"""The prompt of `semsim explore`."""

import sys
from contextlib import suppress
from itertools import islice

import attrs
import click

from semsim.characters import printable
from semsim.cli.querying import for_reading
from semsim.errors import SemsimError, unknown_name
from semsim.queries.questions import Questions

HELP = """\
  WORD                  its neighbours; Tab completes a word
  king - man + woman    the neighbours of a sum; weigh a term as 0.5*woman
  /analogy A B C        A is to B as C is to what?
  /similarity A B       the cosine
  /odd A B C...         the odd one out
  /pieces WORD          what its vector is made of
  /top N                how many neighbours to show
  /help  /quit"""
QUESTIONS = ("/analogy", "/similarity", "/odd", "/pieces")
COMMANDS = (*QUESTIONS, "/top", "/help", "/quit")
MOST_COMPLETIONS = 60


class Prompt:
    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self._completions: list[str] = []

    def run(self) -> None:
        model = self.questions.model
        if is_typed := sys.stdin.isatty():
            self._edit_lines()
            click.echo(f"{len(model):,} words by {model.vector_size}\n{HELP}")
        while True:
            try:
                line = input("> " if is_typed else "").strip()
                if line == "/quit":
                    return
                if line:
                    click.echo(self._reply(line))
            except SemsimError as error:
                click.secho(printable(str(error)), fg="red", err=True)
            except (EOFError, KeyboardInterrupt) as stop:
                click.echo()
                if isinstance(stop, EOFError) or not is_typed:
                    return

    def _reply(self, line: str) -> str:
        command, _, rest = line.partition(" ")
        if command == "/help":
            return HELP
        if command == "/top":
            if not rest.strip().isdecimal() or len(rest) > 9 or not int(rest):
                raise SemsimError("expected a number above 0, as in /top 20")
            self.questions = attrs.evolve(self.questions, topn=int(rest))
            return f"Showing {int(rest)} neighbours."
        if command in QUESTIONS:
            (answer,) = getattr(self.questions, command[1:])([rest.strip()])
        elif command.startswith("/") and command not in self.questions.model.key_to_index:
            raise SemsimError(unknown_name("command", command, COMMANDS))
        else:
            (answer,) = self.questions.neighbors([line])
        if "error" in answer.data:
            raise SemsimError(answer.data["error"])
        return for_reading(answer)

    def _edit_lines(self) -> None:
        with suppress(ImportError):  # Windows has no readline
            import readline

            readline.set_completer(self._complete)
            readline.set_completer_delims(" \t*")
            readline.parse_and_bind("bind ^I rl_complete" if "libedit" in str(readline.__doc__) else "tab: complete")

    def _complete(self, start: str, number: int) -> str | None:
        if number == 0:
            names = COMMANDS if start.startswith("/") else self.questions.model.index_to_key
            matching = (name for name in names if name.startswith(start) and name.isprintable())
            self._completions = list(islice(matching, MOST_COMPLETIONS))
        return self._completions[number] if number < len(self._completions) else None
