"""The `semsim` command. Each module in `commands` defines one `command`, and imports its work lazily."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from semsim.characters import printable
from semsim.cli import commands
from semsim.errors import SemsimError, unknown_name

EXIT_MISTAKE = 2
EXIT_BROKEN_PIPE = 141
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            ctx.fail(unknown_name("command", cmd_name, self.list_commands(ctx)))
        return import_module(f"{commands.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as in `semsim ... | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(EXIT_BROKEN_PIPE)
        except (SemsimError, OSError, MemoryError) as error:
            click.echo(f"{click.style('Error:', fg='red')} {printable(str(error) or 'out of memory')}", err=True)
            ctx.exit(EXIT_MISTAKE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="semsim-nlp", message="semsim %(version)s")
def main() -> None:
    """Learn word vectors and mine paraphrases from raw text. Start with: semsim run wordgramprojected"""
    # Imports and big results make many objects and little garbage. Searching them takes a fifth of a second.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
