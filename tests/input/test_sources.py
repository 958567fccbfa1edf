import gzip
import io
import os
import tarfile
import threading
import zipfile

import numpy as np
import pytest

import semsim
from semsim import SemsimError
from semsim.corpus.input import Corpus
from semsim.registry import installed


@pytest.fixture
def folder(save, tmp_path):
    save("texts/b.txt", "dva")
    save("texts/a.txt.gz", gzip.compress(b"jedna"))
    save("texts/deep/c.jsonl", '{"text": "tři"}')
    save("texts/deep/empty.txt", "")
    save("texts/.DS_Store", b"\0\1")
    return tmp_path / "texts"


def test_a_folder_is_read_in_order_of_name_with_a_document_for_each_file(folder, prepared):
    assert prepared(folder) == "jedna\n\ndva\n\ntři\n"


def test_globs(folder, prepared):
    assert prepared(f"{folder}/*.txt*") == "jedna\n\ndva\n"
    assert prepared(f"{folder}/**") == prepared(folder)
    with pytest.raises(SemsimError, match="no file matches"):
        prepared(f"{folder}/*.csv")


def test_brackets_in_a_name_are_not_a_glob(save, prepared, monkeypatch):
    path = save("[2024] texts/a[1].txt", "slovo")
    monkeypatch.chdir(path.parent)
    assert prepared("*.txt") == prepared("a[1].txt") == "slovo\n"


def test_a_file_is_read_once_however_it_is_reached(folder, prepared):
    (folder / "link.txt").symlink_to(folder / "b.txt")
    (folder / "deep" / "up").symlink_to(folder.parent)
    (folder / "other").mkdir()
    (folder / "other" / "there").symlink_to(folder / "deep")
    (folder / "deep" / "back").symlink_to(folder / "other")
    assert prepared([folder, folder / "deep" / ".." / "b.txt"]) == "jedna\n\ndva\n\ntři\n"


def test_a_broken_link_is_not_skipped(folder, prepared):
    (folder / "gone.txt").symlink_to(folder / "nothing")
    with pytest.raises(SemsimError, match=r"cannot read .*gone\.txt"):
        prepared(folder)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.txt", "no file matches missing.txt"),
        ("~nobody-at-all/a.txt", "no file matches"),
        ("x" * 5000 + ".txt", "no file matches"),
        ("demo_cs", "Did you mean 'demo-cs'"),
        ("nowhere://texts.txt", "is an address"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_name_gets_its_cause(prepared, name, message):
    with pytest.raises(SemsimError, match=message):
        prepared(name)


def test_nothing_to_read(tmp_path, save, prepared):
    with pytest.raises(SemsimError, match="holds no files"):
        prepared(tmp_path)
    for corpus in (save("a.txt", ""), save("b.txt", "\ufeff \n***\n"), [], iter([]), [[]]):
        with pytest.raises(SemsimError, match="is empty"):
            prepared(corpus)


def test_archives_and_documents_are_not_trained_on(tmp_path, save, prepared):
    text = save("a.txt", "slovo")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar, zipfile.ZipFile(tmp_path / "a.ZIP", "w") as archive:
        tar.add(text)
        archive.write(text)
    for path, message in [
        (tmp_path / "a.tar.gz", "an archive"),
        (tmp_path / "a.ZIP", "an archive"),
        (save("unnamed", (tmp_path / "a.tar.gz").read_bytes()), "not iso-8859-2 text"),
        (save("a.pdf", "%PDF-1.4\n1 0 obj"), "a formatted document"),
        (save("a.w", '<?xml version="1.0"?><w>slovo</w>'), "markup"),
        (save("saved.txt", r"{\rtf1 slovo}"), "a formatted document"),
        (save("a.html", "<p>slovo</p>"), "markup"),
    ]:
        with pytest.raises(SemsimError, match=message):
            prepared(path, encoding="iso-8859-2")  # in which any bytes decode
    assert prepared(tmp_path / "a.html", reader="text", tokenizer="whitespace") == "<p>slovo</p>\n"


def test_a_named_pipe_is_read_once_from_its_start(tmp_path, prepared):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_bytes, args=[gzip.compress("Žlutý kůň".encode())], daemon=True)
    writer.start()
    assert prepared(pipe) == "žlutý kůň\n"


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda texts: io.StringIO("\n".join(texts))])
def test_texts_in_any_iterable(prepared, kind):
    texts = [f"Věta číslo {number}." for number in range(50)]
    assert prepared(kind(texts)) == "".join(f"věta číslo {number} .\n" for number in range(50))


@pytest.mark.parametrize(
    "texts",
    [["Viz example.com", "nebo seznam.cz"], [".", "dvě slova", "tři slova"], ["*", "a b"], ["a b" * 5000], ["a\0 b"]],
    ids=lambda texts: ascii(texts[0][:20]),
)
def test_texts_that_resemble_paths_are_texts(texts):
    assert Corpus.from_python(texts, installed()).items


@pytest.mark.parametrize("kind", [list, iter, set, np.array])
def test_paths_in_any_iterable(save, prepared, kind):
    paths = [save("my texts/a b", "jedna"), save("my texts/c", "dva")]
    assert prepared(kind(paths)) == prepared(kind(list(map(str, paths)))) == "jedna\n\ndva\n"


def test_a_mistyped_path_is_never_trained_on_as_a_text(save, prepared):
    good = str(save("a.txt", "slovo"))
    for paths in ([good, "my old texts"], iter([good, "b.txt"]), ["my texts/a b.txt"], ["/my texts/all"]):
        with pytest.raises(SemsimError, match=r"no (such )?file"):
            prepared(paths)


def test_texts_without_spaces_get_advice(prepared):
    with pytest.raises(SemsimError, match=r"iter\(texts\)"):
        prepared(["ahoj", "nazdar"])
    assert prepared(iter(["ahoj", "nazdar"])) == "ahoj\nnazdar\n"


def test_token_lists_keep_their_tokens(prepared):
    lines = [["U.S.", "New York", "a\nb"], ("C++", "10\xa0000"), iter(["x", ""])]
    assert prepared(lines) == "U.S. New_York a_b\nC++ 10_000\nx\n"


def test_a_generator_may_refill_one_list(prepared):
    def lines():
        tokens = []
        for word in "abc":
            tokens[:] = [word, word]
            yield tokens

    assert prepared(lines()) == "a a\nb b\nc c\n"


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (["a b", None], "item 2 of the corpus is None"),
        (["a b", float("nan")], "item 2 of the corpus is nan"),
        (["a b", ["c"]], "item 2"),
        ([["a"], "b c"], "item 2"),
        ([["a", 1]], "item 1"),
        ([b"a b"], "item 1"),
        ([{"text": "a b"}], "item 1"),
        ({"text": ["a b"]}, "a whole dict"),
        (7, "expected a path"),
    ],
)
def test_what_is_not_text_is_refused(prepared, corpus, message):
    with pytest.raises(SemsimError, match=message):
        prepared(corpus)


def test_a_list_can_be_read_again_but_a_generator_says_why_not():
    corpus = Corpus.from_python(["a b"], installed())
    assert list(corpus.item_lines()) == list(corpus.item_lines()) == ["a b\n"]
    corpus = Corpus.from_python(iter(["a b"]), installed())
    assert list(corpus.item_lines()) == ["a b\n"]
    with pytest.raises(SemsimError, match="not a generator"):
        list(corpus.item_lines())


def test_a_run_inside_its_corpus_folder_does_not_read_its_own_recipe(save, tmp_path):
    save("a.txt", "a b " * 50)
    save("unfinished/draft.txt", "c")
    options = {"model.dim": 4, "training.min_count": 1, "training.sample": 0}
    assert set(semsim.run("word2vec", tmp_path, tmp_path / "runs" / "first", options)) == {"a", "b", "c"}
