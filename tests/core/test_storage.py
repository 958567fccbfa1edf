import numpy as np
import pytest

from semsim import SemsimError
from semsim.storage import StoredFormat, atomic_write, pack_strings, unpack_strings

THING = StoredFormat("thing", 2)


def test_arrays_of_any_layout_come_back_where_they_were(tmp_path):
    matrix = np.arange(12, dtype=np.float32).reshape(3, 4)
    state = {"a.b": matrix.T, "a": {"b": matrix[:, ::2]}, "list": [1, "ž", None, np.empty((0, 3), np.int8)]}
    THING.save(tmp_path / "thing", state)
    np.testing.assert_equal(THING.load(tmp_path / "thing"), state)


def test_changing_a_loaded_array_leaves_the_file(tmp_path):
    THING.save(tmp_path / "thing", {"values": np.ones(3)})
    THING.load(tmp_path / "thing")["values"][:] = 0
    assert THING.load(tmp_path / "thing")["values"].all()


def test_newer_foreign_and_cut_files_are_refused(tmp_path):
    THING.save(path := tmp_path / "thing", {"values": np.ones(100)})
    with pytest.raises(SemsimError, match="newer semsim"):
        StoredFormat("thing", 1).load(path)
    with pytest.raises(SemsimError, match="holds a thing, not a model"):
        StoredFormat("model", 2).load(path)
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(SemsimError, match="damaged"):
        THING.load(path)


@pytest.mark.parametrize("strings", [[], [""], ["", "a b", "\u2028\r", "kůň"]])
def test_strings_pack_and_unpack(strings):
    assert unpack_strings(pack_strings(strings)) == strings


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(SemsimError, match="cannot write"), atomic_write(path) as temporary:
        temporary.write_text("ne")
        raise OSError("disk full")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]
