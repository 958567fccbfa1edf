"""Shows the logged races as Markdown tables and as a plot."""

import statistics

from races import RACES, SCORES

PLOTTED = {
    "gensim skip-gram": RACES["skipgram"][0],
    "gensim CBOW": RACES["cbow"][0],
    "fastText": RACES["subwords"][0],
    "fastText, its defaults": RACES["best"][0],
    "skip-gram": RACES["skipgram"][1],
    "CBOW": RACES["cbow"][1],
    "wordgramprojected": RACES["subwords"][1],
    "best": RACES["best"][1],
}


def median(runs, *keys):
    for key in keys:
        runs = [run[key] for run in runs]
    return statistics.median(runs)


def print_races(track):
    """Each cell has the peer's median, then semsim's. ± is half the range of the runs."""
    _print_head(track.language, "runs", "seconds", "ratio", "peak MB", "analogies %", "Spearman")
    for name, entrants in RACES.items():
        sides = [track.runs(entrant) for entrant in entrants]
        if all(sides) and name != "best":
            theirs, ours = (median(runs, "seconds") for runs in sides)
            cells = [f"{len(sides[0])} / {len(sides[1])}", " / ".join(map(_seconds, sides)), f"{theirs / ours:#.3g}×"]
            cells.append(" / ".join(f"{median(runs, 'megabytes'):,.0f}" for runs in sides))
            for key in "total", "spearman":
                cells.append(" / ".join(_score(runs, "all", key) for runs in sides if "all" in runs[0]))
            _print_row(name, *cells)


def print_best(track):
    """`best` may take half the time of fastText at the thesis's settings, and must outscore fastText's defaults."""
    _print_head(track.language, "test sets", "seconds", *SCORES)
    for entrant in RACES["subwords"][0], *RACES["best"]:
        runs = track.runs(entrant)
        for part in (part for part in ("all", "first_half", "second_half") if runs and part in runs[0]):
            scores = (_score(runs, part, key) for key in SCORES)
            _print_row(entrant.name, part.replace("_", " "), _seconds(runs), *scores)


def plot(track, path):
    from matplotlib.figure import Figure

    axes = Figure(figsize=(7, 3.6), layout="constrained").subplots()
    for is_peer, colour, label in (False, "#1565c0", "semsim"), (True, "#757575", "gensim and fastText"):
        shown = {name: track.runs(entrant) for name, entrant in PLOTTED.items() if entrant.is_peer == is_peer}
        points = {
            name: (median(runs, "seconds"), 100 * median(runs, "all", "total")) for name, runs in shown.items() if runs
        }
        axes.scatter([x for x, _ in points.values()], [y for _, y in points.values()], color=colour, label=label)
        for name, point in points.items():
            shift = (0, -14) if name == "fastText" else (0, 7)
            axes.annotate(name, point, shift, textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlim=(5, 1200), ylim=(0, 80), xlabel="seconds, whole process", ylabel="analogies, %")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    axes.figure.savefig(path, dpi=120)


def _seconds(runs):
    return _figure([run["seconds"] for run in runs], ".1f")


def _score(runs, part, key):
    scale, style = (1, ".3f") if key == "spearman" else (100, ".1f")
    return _figure([scale * run[part][key] for run in runs], style)


def _figure(values, style):
    spread = f"±{(max(values) - min(values)) / 2:{style}}" if len(values) > 1 else ""
    return f"{statistics.median(values):{style}}{spread}"


def _print_head(*names):
    print()
    _print_row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def _print_row(*cells):
    print(f"| {' | '.join(cells)} |")
