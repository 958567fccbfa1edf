import numpy as np
import pytest

import semsim


@pytest.fixture
def run():
    """Runs a count model on lines of text, keeping every word."""

    def run_method(method, lines, dim=2, plugins=(), **training):
        overrides = {
            "model": {"method": method, "dim": dim},
            "training": {"min_count": 1, "threads": 1, **training},
        }
        return semsim.run("counts", lines, overrides=overrides, plugins=plugins)

    return run_method


@pytest.fixture(scope="session")
def by_definition():
    """Cell (i, j) sums `weight(distance)` over the times that word j stands before word i."""

    def count(lines, words, window, weight):
        matrix = np.zeros((len(words), len(words)))
        for line in lines:
            ids = [words.index(word) for word in line.split() if word in words]
            for at, word in enumerate(ids):
                for distance in range(1, min(window, at) + 1):
                    matrix[word, ids[at - distance]] += weight(distance)
        return matrix

    return count
