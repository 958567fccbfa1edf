"""Gathers ratings from whatever a user names: judged files, verdict folders, journals, PARAPHRASES files and sheets."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from semsim.errors import SemsimError
from semsim.judging import journal as journals
from semsim.judging.journal import Answers, Journal, read_journals
from semsim.judging.link_task import LinkTask
from semsim.judging.pair_lists import pair_key, read_pair_list
from semsim.judging.pair_tasks import CONTEXTS, SCALES, RatingTask, TranslationTask
from semsim.judging.ratings import Ratings
from semsim.judging.score_sheets import read_score_sheet
from semsim.judging.task import holds_paraphrases, verdict_folder
from semsim.mining.link_files import read_paraphrases
from semsim.workbooks import table_file

LINK_SCALES = {"phrases": "phrase\t", "clusters": "cluster\t"}


def gather(
    paths: Sequence[Path], judges: Sequence[str] = (), words: Sequence[str] = (), encoding: str = "utf-8"
) -> Ratings:
    """A file that has a verdict folder stands for those verdicts, unless `judges` names columns of its own."""
    ratings = Ratings()
    for path in paths:
        kept = [] if judges else read_journals(verdict_folder(path))
        if holds_paraphrases(path):
            _add_links(ratings, path, kept)
        elif path.is_dir() or path.suffix == journals.SUFFIX:
            if not (found := read_journals(path) if path.is_dir() else [Journal.read(path)]):
                raise SemsimError(f"{path} holds no verdicts")
            for journal in found:
                _add_journal(ratings, journal, None)
        elif kept:
            pairs, _ = read_pair_list(table_file(path, encoding), words)
            sources = {pair_key(pair): source for pair, source in pairs.items()}
            ratings.sources |= sources
            for journal in kept:
                _add_journal(ratings, journal, sources)
        else:
            read_score_sheet(ratings, table_file(path, encoding), judges, words, alone=len(paths) == 1)
    if not any(scale.first for scale in ratings.scales.values()):
        raise SemsimError(f"there are no verdicts in {', '.join(map(str, paths))}")
    order = [*SCALES, *LINK_SCALES]
    ratings.scales = {name: ratings.scales[name] for name in [*order, *ratings.scales] if name in ratings.scales}
    return ratings


def _add_links(ratings: Ratings, path: Path, kept: list[Journal]) -> None:
    task = LinkTask(read_paraphrases(path))
    if in_file := task.answers_in_file():
        named_by_folder = path.is_dir() or path.stem == "paraphrases"
        judge = (path if path.is_dir() else path.parent).resolve().name if named_by_folder else path.stem
        kept = [Journal(path, judge, task.kind, journals.Round(in_file)), *kept]
    for journal in kept:
        _add_journal(ratings, journal, task.links)
        answers = journal.first.answers
        outcomes = {key: task.outcome(key, answers[key]) for key in task.keys if key in answers}
        figures = task.figures(task.keys, {key: outcome for key, outcome in outcomes.items() if outcome})
        ratings.precision.setdefault(journal.judge, []).extend(figures)


def _add_journal(ratings: Ratings, journal: Journal, listed: Collection[str] | None) -> None:
    if journal.kind == TranslationTask.kind:
        raise SemsimError(f"{journal.path} holds translations; `semsim pairs propose --translated` reads those")
    is_pairs = journal.kind == RatingTask.kind
    ratings.has_pairs &= is_pairs
    for repeat in (False, True):
        everything = {key: given for key, given in journal.round(repeat).answers.items() if given}
        answers = {key: given for key, given in everything.items() if listed is None or key in listed}
        if gone := len(everything) - len(answers):
            ratings.notes.append(f"{journal.path}: left out the items that are no longer in the judged file: {gone:,}.")
        for scale, scores in (_pair_scores if is_pairs else _link_scores)(answers).items():
            ratings.add(scale, journal.judge, repeat, scores, str(journal.path))
        for key, given in answers.items():
            for question in given.keys() & CONTEXTS:
                ratings.contexts.setdefault(key, {}).setdefault(question, []).append(given[question])


def _pair_scores(answers: Mapping[str, Answers]) -> dict[str, dict[str, float]]:
    return {scale: {key: given[scale] for key, given in answers.items() if scale in given} for scale in SCALES}


def _link_scores(answers: Mapping[str, Answers]) -> dict[str, dict[str, float]]:
    verdicts = [(key, question, verdict) for key, given in answers.items() for question, verdict in given.items()]
    return {
        scale: {f"{key}\t{question}": verdict for key, question, verdict in verdicts if question.startswith(start)}
        for scale, start in LINK_SCALES.items()
    }
