import gzip
import os

import pytest
from xopen import xopen


@pytest.mark.parametrize(
    ("ending", "magic"),
    [("txt", b"k"), ("gz", b"\x1f\x8b"), ("GZ", b"\x1f\x8b"), ("bz2", b"BZh"), ("xz", b"\xfd7z"), ("zst", b"(\xb5")],
)
def test_the_ending_selects_compression(cli, save, tmp_path, ending, magic):
    cli("prepare", save("a.txt", "Kůň, $osel."), save("b.txt", "Vůl"), "--out", out := tmp_path / f"out.{ending}")
    assert out.read_bytes().startswith(magic)
    with xopen(out, encoding="utf-8", threads=0) as file:
        assert file.read() == "kůň , osel .\n\nvůl\n"


def test_options(cli, save):
    path = save("a.dat", "id;tělo\n1;Kůň, osel\n", "cp1250")
    options = ["--reader", "csv", "--field", "tělo", "--encoding", "cp1250", "--tokenizer", "complete"]
    assert cli("prepare", path, "--out", "-", *options).stdout == "kůň osel\n"
    assert (
        cli("prepare", path, "--out", "-", *options, "--set", "tokenizer={complete: {lowercase: false}}").stdout
        == "Kůň osel\n"
    )
    assert "Did you mean 'tokenizer'" in cli("prepare", path, "--out", "-", "--set", "tokeniser=x", status=2).stderr


def test_phrases_and_stems(cli, save):
    path = save("a.txt", "Hradec Králové\n" * 10 + "a b c d\n" * 2000)
    assert cli("prepare", path, "--out", "-", "--phrases").stdout.startswith("hradec_králové\n")
    path = save("b.txt", "Walking dogs.")
    assert cli("prepare", path, "--out", "-", "--stem", "snowball", "--language", "en").stdout == "walk/ing dog/s ./\n"


def test_from_a_pipe_to_a_pipe_in_utf8_whatever_the_locale(start_process):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    process = start_process("prepare", "-", "--out", "-", stdin=-1, text=False, env=environment)
    assert process.communicate(gzip.compress("Žlutý kůň".encode()))[0] == "žlutý kůň\n".encode()


def test_the_input_is_never_overwritten(cli, save, tmp_path, start_process):
    path = save("texts/a.txt", "Kůň")
    (tmp_path / "soft.txt").symlink_to(path)
    (tmp_path / "hard.txt").hardlink_to(path)
    for out in (path, tmp_path / "soft.txt", tmp_path / "hard.txt"):
        assert "is part of the corpus" in cli("prepare", path.parent, "--out", out, status=2).stderr
    with path.open() as redirected:
        assert (
            "is part of the corpus" in start_process("prepare", "-", "--out", path, stdin=redirected).communicate()[1]
        )
    assert path.read_text(encoding="utf-8") == "Kůň"


def test_a_failure_keeps_the_earlier_output(cli, save, tmp_path):
    out, bad = save("out/out.txt", "earlier"), save("a.txt", b"\xff")
    cli("prepare", bad, "--out", out, status=2)
    assert [path.read_text() for path in out.parent.iterdir()] == ["earlier"]
    assert "cannot write" in cli("prepare", bad, "--out", tmp_path / "no/out.txt", status=2).stderr
    assert "is a folder" in cli("prepare", bad, "--out", tmp_path, status=2).stderr


def test_the_output_may_lie_in_the_corpus_folder_once(cli, save):
    folder = save("texts/a.txt", "Kůň").parent
    cli("prepare", folder, "--out", folder / "out.txt")
    assert (folder / "out.txt").read_text(encoding="utf-8") == "kůň\n"
    cli("prepare", folder, "--out", folder / "out.txt", status=2)


def test_records_in_a_pipe_are_not_taken_for_plain_text(start_process):
    def piped(*options):
        process = start_process("prepare", "-", "--out", "-", *options, stdin=-1)
        return process.communicate('{"text": "Pes"}\n')

    assert "looks like jsonl" in piped()[1]
    assert piped("--reader", "jsonl")[0] == "pes\n"
