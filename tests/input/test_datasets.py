import bz2
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import attrs
import pytest

from semsim import SemsimError
from semsim_builtin.datasets.published import TESTS, PublishedTests
from semsim_builtin.datasets.wikipedia import Wikipedia

PAIRS = "kůň\tosel\t7\nkůň\tvlak\t2\n".encode()
DUMP_NAME = "cswiki-latest-pages-articles.xml.bz2"
DUMP = bz2.compress("<mediawiki><page><ns>0</ns><revision><text>[[Kůň]]</text></revision></page></mediawiki>".encode())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.files.get(self.path[1:])
        if self.server.hangs_up:
            return
        self.send_response(200 if content else 404)
        self.send_header("Content-Length", len(content or b"") + self.server.withheld)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(files={"wordsim353-cs.tsv": PAIRS, DUMP_NAME: DUMP}, asked=[], withheld=0, hangs_up=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SEMSIM_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        checksum = hashlib.sha256(PAIRS).hexdigest()
        monkeypatch.setitem(TESTS, "cs-wordsim353", attrs.evolve(TESTS["cs-wordsim353"], sha256=checksum))
        yield server
        server.shutdown()


def test_a_set_is_downloaded_once(server, cli, tmp_path):
    assert "not downloaded" in cli("datasets", "cs-wordsim353").stdout
    for _ in range(2):
        assert cli("datasets", "--fetch", "cs-wordsim353").stdout == f"{tmp_path}/data/wordsim353-cs.tsv\n"
    assert (tmp_path / "data/wordsim353-cs.tsv").read_bytes() == PAIRS
    assert server.asked == ["/wordsim353-cs.tsv"]
    assert "not downloaded" not in cli("datasets", "cs-wordsim353").stdout


def test_wikipedia_is_a_corpus(server, prepared):
    assert prepared("wikipedia-cs") == "kůň\n"


@pytest.mark.parametrize(
    ("name", "fault", "reason"),
    [
        ("cs-wordsim353", {"files": {"wordsim353-cs.tsv": b"other"}}, "another file"),
        ("wikipedia-cs", {"files": {DUMP_NAME: b"<html>Log in"}}, "another file"),
        ("wikipedia-cs", {"withheld": 10}, "the connection failed"),
        ("wikipedia-cs", {"hangs_up": True}, "the connection failed"),
        ("wikipedia-zz", {}, "404"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_put_where(server, cli, tmp_path, name, fault, reason):
    vars(server).update(fault)
    message = cli("datasets", "--fetch", name, status=2).stderr
    assert reason in message
    assert f"{server.server_port}{server.asked[0]}\nand put it in\n  {tmp_path}/data\n" in message
    assert not list((tmp_path / "data").iterdir())


def test_a_local_folder_stands_in_and_is_never_overwritten(server, save):
    path = save("data/czech/wordsim353-cs.tsv", PAIRS)
    assert PublishedTests().fetch("cs-wordsim353") == path
    path.write_bytes(b"edited")
    with pytest.raises(SemsimError, match="checksum differs"):
        PublishedTests().fetch("cs-wordsim353")
    assert (path.read_bytes(), server.asked) == (b"edited", [])


@pytest.mark.parametrize("recipe", ["word2vec", "ngram-word", "compare-main"])
def test_check_downloads_nothing(server, cli, recipe):
    assert "wikipedia-cs" in cli("check", recipe, "--corpus", "wikipedia-cs", "--similarity", "cs-wordsim353").stdout
    assert server.asked == []


def test_the_checksums_are_those_of_the_published_files(shared_data, monkeypatch):
    monkeypatch.setenv("SEMSIM_DATA", str(shared_data))
    for name in TESTS:
        assert PublishedTests().is_at_hand(name)
        assert PublishedTests().fetch(name).is_relative_to(shared_data)


def test_wikipedia_names():
    url = Wikipedia().describe("wikipedia-zh-min-nan").url
    assert url.endswith("/zh_min_nanwiki/latest/zh_min_nanwiki-latest-pages-articles.xml.bz2")
    assert not any(map(Wikipedia().has, ["wikipedia", "wikipedia-czech", "wikipedia-cs/../x"]))


def test_the_list_gives_credits_and_licences(cli):
    listing = cli("datasets").stdout
    assert "credit: Svoboda and Brychcín (2016)" in listing
    assert listing.count("licence:") == len(TESTS) + len(Wikipedia().names())
    assert "Did you mean 'cs-analogy'" in cli("datasets", "cs-analogies", status=2).stderr
