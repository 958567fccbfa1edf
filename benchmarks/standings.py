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
    """Each cell has the peer's median, then semsim's."""
    _print_head(track.language, "runs", "seconds", "ratio", "peak MB", "analogies %", "Spearman")
    for name, entrants in RACES.items():
        sides = [track.runs(entrant) for entrant in entrants]
        if all(sides):
            theirs, ours = (median(runs, "seconds") for runs in sides)
            cells = [f"{len(sides[0])} / {len(sides[1])}", f"{theirs:.1f} / {ours:.1f}", f"{theirs / ours:.1f}×"]
            cells.append(" / ".join(f"{median(runs, 'megabytes'):,.0f}" for runs in sides))
            for key in "total", "spearman":
                cells.append(" / ".join(_score(runs, "all", key) for runs in sides if "all" in runs[0]))
            _print_row(name, *cells)


def print_best(track):
    _print_head(track.language, "test sets", "seconds", *SCORES)
    for entrant in RACES["best"]:
        for part in ("all", "chosen_on", "held_out") if (runs := track.runs(entrant)) else ():
            scores = (_score(runs, part, key) for key in SCORES)
            _print_row(entrant.name, part.replace("_", " "), f"{median(runs, 'seconds'):.0f}", *scores)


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


def _score(runs, part, key):
    score = median(runs, part, key)
    return f"{score:.3f}" if key == "spearman" else f"{100 * score:.1f}"


def _print_head(*names):
    print()
    _print_row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def _print_row(*cells):
    print(f"| {' | '.join(cells)} |")
