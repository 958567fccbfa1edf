import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semsim.cache import cached, clear
from semsim.context import Context
from semsim.corpus import encoder
from semsim.corpus.encoded import DOCUMENT_END, LINE_END
from semsim.corpus.interning import Interner
from semsim.protocols import Tokenizer
from semsim.recipes.building import build
from semsim.registry import installed
from semsim.runner import build_job
from semsim.storage import unpack_strings

MARKS = {LINE_END: "\n", DOCUMENT_END: "\n\n"}


@attrs.frozen
class Pairs(Tokenizer):
    """Looks across spaces."""

    def separate(self, text):
        return text.replace("a b", "a_b")


def encode(tokenizer, pieces):
    encoding = encoder.Encoder(tokenizer)
    ids = np.concatenate(list(encoding.encode(map(str.encode, pieces))))
    words = unpack_strings(encoding.words())
    return [MARKS.get(token) or words[token] for token in ids.tolist()]


def encode_plainly(tokenizer, text):
    tokens, mark = [], None
    for line in text.split("\n"):
        if not line.strip():
            mark = "\n\n"
        if words := tokenizer.tokenize(line.replace("\xa0", " ")):
            tokens += [mark, *words] if tokens and mark else words
            mark = None if tokenizer.joins_lines else "\n"
    return [*tokens, "\n\n"] if tokens else []


@pytest.mark.parametrize("name", ["partial", "complete", "whitespace", "pairs"])
@given(st.lists(st.text("abČ.$ \t\n\n\xa0", max_size=30), max_size=8), st.integers(3, 40))
def test_the_encoder_equals_tokenizing_line_by_line(name, pieces, block):
    tokenizer = Pairs() if name == "pairs" else build(Tokenizer, name, installed())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoder, "BLOCK_BYTES", block)
        patch.setattr(encoder, "MAX_REMEMBERED_RUNS", 5)
        assert encode(tokenizer, pieces) == encode_plainly(tokenizer, "".join(pieces))


def test_many_distinct_words_keep_their_ids():
    words = [f"w{number * 7919 % 200_003}" for number in range(300_000)]
    assert encode(build(Tokenizer, "partial", installed()), [" ".join(words)])[:-1] == words


@given(
    st.lists(
        st.builds(str.__add__, st.sampled_from(["", "abcdefg", "abcdefghijk", "a" * 22]), st.text("až!", max_size=3))
    )
)
def test_strings_that_differ_only_at_the_end_get_ids_of_their_own(strings):
    strings = [string for string in strings if string]
    distinct, interner = list(dict.fromkeys(strings)), Interner()
    assert interner.intern(" ".join(strings).encode()).tolist() == list(map(distinct.index, strings))
    assert unpack_strings(interner.strings()) == distinct


def test_kernels_load_from_disk_without_the_compiler():
    code = "import sys; from semsim.corpus.interning import Interner; Interner().intern(b'a'); print(*sys.modules)"
    _, modules = (subprocess.check_output([sys.executable, "-c", code], text=True).split() for _ in range(2))
    assert "numba" in modules and "scipy.linalg" not in modules


def prepared(path):
    return build_job("word2vec", str(path), {}, installed()).prepare_corpus(Context())


def test_an_edit_that_keeps_size_and_time_misses_the_cache(tmp_path):
    (path := tmp_path / "corpus.txt").write_text("jedna dva")
    assert prepared(path).words == ["jedna", "dva"]
    status = path.stat()
    path.write_text("jedna tri")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert prepared(path).words == ["jedna", "tri"]


def test_some_words_are_spelt_out_in_the_order_asked(tmp_path):
    (path := tmp_path / "corpus.txt").write_text("nula jedna dvě tři", encoding="utf-8")
    assert prepared(path).words_at(np.array([3, 0, 2])) == ["tři", "nula", "dvě"]


def test_a_corpus_is_encoded_once(tmp_path, monkeypatch):
    (path := tmp_path / "corpus.txt").write_text("jen jednou")
    first = prepared(path)
    monkeypatch.delattr(encoder, "Encoder")
    assert prepared(path).key == first.key


def test_runs_that_fill_one_cache_entry_at_once_both_get_it_whole():
    both_writing = threading.Barrier(2)

    def fill(folder):
        (folder / "first").write_text("1")
        both_writing.wait()
        (folder / "second").write_text("2")

    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: cached("test", "race", fill), range(2))
    assert one == other and sorted(path.name for path in one.iterdir()) == ["first", "second"]


def test_processes_that_share_a_cache_get_the_same_model(start_process, topic_corpus, tmp_path):
    environment = os.environ | {"SEMSIM_CACHE": str(tmp_path / "cache")}
    arguments = "run", "wordstem", "--corpus", topic_corpus, "--set", "training.threads=1", "--set", "model.dim=8"
    processes = [start_process(*arguments, "--out", tmp_path / name, env=environment) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert (tmp_path / "a" / "model.safetensors").read_bytes() == (tmp_path / "b" / "model.safetensors").read_bytes()


def test_an_entry_whose_deletion_was_cut_short_is_made_again(monkeypatch, tmp_path):
    def fill(folder):
        (folder / "content").write_text("whole")

    def delete_one_file(folder):
        (folder / "content").unlink()
        raise KeyboardInterrupt

    monkeypatch.setenv("SEMSIM_CACHE", str(tmp_path))
    cached("stage", "key", fill)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("shutil.rmtree", delete_one_file)
        clear()
    assert (cached("stage", "key", fill) / "content").read_text() == "whole"
    clear()
    assert not list(tmp_path.glob("*/*"))
