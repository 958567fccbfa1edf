import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from semsim_builtin.trainers.sgd.ragged import Ragged, row_taker


@given(st.lists(st.integers(0, 3), min_size=6, max_size=6), st.sampled_from([1, 2]), st.lists(st.integers(0, 2)))
@example([1] * 6, 1, [2, 0, 2])
@example([1] * 6, 2, [2, 0, 2])
@example([0, 2, 1, 1, 1, 1], 1, [0, 1])
def test_taken_rows_are_those_of_nested_lists(lengths, run, chosen):
    starts = np.cumsum([0, *lengths])
    values = np.arange(starts[-1]) * 7
    rows = [row.tolist() for row in np.split(values, starts[1:-1])]
    taken = row_taker(Ragged(starts, values), run)(np.array(chosen, np.int32))
    found = [taken.values[start:stop].tolist() for start, stop in zip(taken.starts, taken.starts[1:], strict=False)]
    assert found == [row for choice in chosen for row in rows[choice * run : (choice + 1) * run]]
