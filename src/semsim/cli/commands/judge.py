from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semsim.cli import judging_arguments as shared
from semsim.cli.arguments import plugin_option, registry_with
from semsim.errors import SemsimError

if TYPE_CHECKING:
    from semsim.judging.task import Task


@click.command("judge")
@click.argument("file", type=shared.PATH)
@click.option("--translate", is_flag=True, help="Ask for translations of the pairs, not for scores.")
@click.option("--corpus", multiple=True, metavar="PATH", help="Offer contexts for the pairs from this text.")
@shared.language_option
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="The corpus's `reader` or `encoding`.")
@shared.words_option
@shared.encoding_option
@click.option("--repeat", type=click.IntRange(1), default=100, show_default=True, help="Items in a repeat round.")
@click.option("--out", type=shared.PATH, metavar="DIR", help="Where verdicts are kept.  [default: FILE.verdicts]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8353, or any free one]")
@click.option("--export", is_flag=True, help="Only write each judge's PARAPHRASES file or sheet.")
@plugin_option
def command(file: Path, repeat: int, out: Path | None, port: int | None, export: bool, **options: Any) -> None:
    """Open a page for judging word pairs or paraphrases.

    FILE is a list of word pairs, a PARAPHRASES file or a mining run. The page is served to this machine alone.
    """
    import gc
    import signal

    from semsim.judging.panel import Panel
    from semsim.judging.server import ADDRESS, create_app, listen, serve
    from semsim.judging.task import verdict_folder
    from semsim.locking import claimed

    task = _task(file, **options)
    folder = out or verdict_folder(file, translations=options["translate"])
    with claimed(folder, "`semsim judge`"):
        panel = Panel(task, folder, repeat)
        if not export:
            with listen(port) as listener:
                gc.freeze()  # or a collection would walk all the items in the middle of a verdict
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                shared.say(f"Items: {len(task.keys):,}. Verdicts go to {folder}. Open this address; Ctrl+C stops.")
                click.echo(f"http://{ADDRESS}:{listener.getsockname()[1]}/")
                serve(create_app(panel, file.resolve().name), listener)
        shared.say(*[f"Wrote {path}" for path in panel.export_all()] or [f"There are no verdicts in {folder}."])


def _task(
    file: Path,
    translate: bool,
    corpus: list[str],
    language: str,
    settings: list[str],
    words: list[str],
    encoding: str,
    plugins: list[str],
) -> "Task":
    from semsim.judging.link_task import LinkTask
    from semsim.judging.pair_lists import read_pair_list
    from semsim.judging.pair_tasks import RatingTask, TranslationTask
    from semsim.judging.task import holds_paraphrases
    from semsim.mining.link_files import PARAPHRASES_FILE, read_paraphrases
    from semsim.workbooks import table_file

    if (corpus or settings) and (translate or not corpus or holds_paraphrases(file)):
        raise SemsimError("--corpus, and --set with it, give contexts for rating word pairs only")
    if holds_paraphrases(file):
        if translate:
            raise SemsimError("--translate takes a list of word pairs")
        task = LinkTask(read_paraphrases(file))
        if not task.keys:
            raise SemsimError(f"{file} holds no paraphrases")
        if task.has_verdicts:
            shared.say(f"{file} already holds verdicts. They stay there, and no judge is shown them.")
        return task
    if file.is_dir():
        raise SemsimError(f"{file} is not a finished mining run: it has no {PARAPHRASES_FILE}")
    pairs, repeated = read_pair_list(table_file(file, encoding), words)
    if repeated:
        shared.say(f"{file}: each pair is asked once; rows that repeat one: {repeated:,}.")
    if not corpus:
        return (TranslationTask if translate else RatingTask)(list(pairs))

    from semsim.context import Context
    from semsim.corpus.input import TextInput
    from semsim.judging.contexts import find_contexts
    from semsim.recipes.building import build_options
    from semsim.recipes.merging import override, parse_settings

    registry = registry_with(plugins, progress=True)
    recipe = override({"corpus": list(corpus), "language": language, "encoding": encoding}, parse_settings(settings))
    contexts = find_contexts(list(pairs), build_options(TextInput, recipe, registry), Context(registry))
    return RatingTask(list(pairs), contexts)
