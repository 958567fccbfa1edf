"""Races semsim against gensim and fastText, and times every other feature.

    pip install -e ".[benchmarks]"
    python benchmarks/run.py DATA WORK

All of it takes about three hours on 2 cores, mostly the peers'. Runs are logged in the folder WORK, and a second call
goes on from there. After an edit to semsim, only the peers' runs are kept.
"""

import argparse
from pathlib import Path

from features import time_features
from races import CORPORA, RACES, Track
from standings import plot, print_best, print_races
from training import kernel, warm_up

LONG_RUN_SECONDS = 300
"""A peer that takes longer runs once."""


def race(tracks, names, runs, peer_runs):
    """In rounds, so that a slow spell of the machine falls on all entrants alike."""
    for done in range(max(runs, peer_runs)):
        for track in tracks:
            for entrant in (entrant for name in names if track.every == 1 or name == "best" for entrant in RACES[name]):
                logged = track.runs(entrant)
                is_long = entrant.is_peer and logged and all(run["seconds"] > LONG_RUN_SECONDS for run in logged)
                if len(logged) == done < (peer_runs if entrant.is_peer else runs) and not is_long:
                    track.run(entrant)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=lambda path: Path(path).absolute())
    parser.add_argument("work", type=lambda path: Path(path).absolute())
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--only", nargs="*", choices=[*RACES, "kernel", "features"], help="with none, print the log")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer-runs", type=int, default=3)
    parser.add_argument("--plot", type=Path, help="draw the first corpus's accuracy against time into this image")
    arguments = parser.parse_args()
    names = [*RACES, "kernel", "features"] if arguments.only is None else arguments.only
    arguments.work.mkdir(parents=True, exist_ok=True)
    tracks = [Track(name, arguments.data, arguments.work) for name in arguments.corpora]
    if names:
        warm_up(arguments.work)
    race(tracks, [name for name in names if name in RACES], arguments.runs, arguments.peer_runs)
    for show in print_races, print_best:
        for track in tracks:
            show(track)
    if "features" in names:
        time_features(arguments.data, arguments.work)
    if "kernel" in names:  # last, since it swells this process, and a child's peak memory starts at its parent's
        kernel(arguments.work, tracks[0].text)
    if arguments.plot:
        plot(tracks[0], arguments.plot)


if __name__ == "__main__":
    main()
