import shutil

import pytest

from semsim.judging.link_task import LinkTask
from semsim.judging.pair_lists import read_pair_list
from semsim.judging.pair_tasks import RatingTask, TranslationTask
from semsim.judging.panel import Panel
from semsim.judging.task import verdict_folder
from semsim.mining.link_files import write_paraphrases
from semsim.mining.links import Area, Cluster, Evidence, Link, Phrase
from semsim.textfiles import TextFile

MARKUP = '<img src=x onerror="window.ran=1"><b>tučně</b>'


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def pair_list(write):
    return write("pairs.tsv", "slepice\tkohout\nauto\tautomobil\n=1+1\t<b>dvě</b>\nhrad\tzámek\n")


@pytest.fixture
def links():
    """Two links of ORG - ORG, the first with two areas, and one of PERSON - ORG."""

    def area(*groups):
        def phrase(text):
            return Phrase(text, [Evidence(f"Včera {text} {MARKUP}", 6, 6 + len(text))])

        return Area([("Alfa", "Beta")], [[phrase(text) for text in group] for group in groups])

    bought = [
        area(["ORG koupila ORG", "ORG koupí ORG"], ["ORG získala ORG"], ["*ORG žaluje ORG"]),
        area(["ORG koupila ORG"], ["ORG získala ORG"], []),
    ]
    return [
        Link(("ORG", "ORG"), [Cluster("koupit"), Cluster("získat"), Cluster("žalovat", inverse=True)], bought, 3),
        Link(("PERSON", "ORG"), [Cluster("šéf"), Cluster("ředitel")], [area(["P, šéf O"], ["P, ředitel O"])], 2),
        Link(("ORG", "ORG"), [Cluster("a"), Cluster("proti")], [area(["ORG a ORG"], ["ORG proti ORG"])], 1),
    ]


@pytest.fixture
def paraphrases(tmp_path, links):
    write_paraphrases(tmp_path / "mined.xml", links)
    return tmp_path / "mined.xml"


@pytest.fixture
def open_panel():
    """Opens the judges' panel of a file as `semsim judge` does, without a server."""

    def open_panel(path, links=None, translate=False, sample_size=100):
        if links:
            task = LinkTask(links)
        else:
            task = (TranslationTask if translate else RatingTask)(list(read_pair_list(TextFile(path))[0]))
        folder = verdict_folder(path, translations=translate)
        folder.mkdir(exist_ok=True)
        return Panel(task, folder, sample_size)

    return open_panel


@pytest.fixture
def start_server(start_process):
    """Gives the process and the page's address."""

    def start(*arguments, port=0):
        process = start_process("judge", *arguments, "--port", port)
        address = process.stdout.readline().strip()
        assert address.startswith("http://127.0.0.1:"), process.stderr.read()
        return process, address

    return start


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    offline = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=offline)
