"""The page in headless Chromium, worked from the keyboard."""

from urllib.parse import urlsplit

import pytest

from semsim.judging.journal import read_journals
from semsim.judging.task import verdict_folder
from semsim.mining.link_files import read_paraphrases

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


@pytest.fixture
def sign_in(browser):
    """Opens the page in a new window. Afterwards, no script has failed and nothing has come from elsewhere."""
    windows, problems = [], []

    def sign_in(address, name):
        windows.append(page := browser.new_page())
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        page.goto(address)
        expect(page.locator("#name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
        expect(page.locator("#judge")).to_have_text(name)
        return page

    yield sign_in
    for page in windows:
        page.close()
    assert problems == []


def press(page, keys):
    """As fast as it goes: the page must keep the order."""
    for key in keys.split():
        page.keyboard.press(key)


def chosen(page):
    return page.locator("#item [aria-pressed=true]")


def kill(process):
    process.kill()
    process.wait()


def test_pairs_survive_a_killed_server(start_server, sign_in, pair_list, write, markup):
    corpus = write("corpus.txt", f"Na dvoře {markup} běhal kohout se slepicemi .\nZavřel odběrový kohout .\n")
    process, address = start_server(pair_list, "--corpus", corpus)
    page = sign_in(address, "Anna")
    expect(page.locator(".contexts").first).to_contain_text(markup)
    expect(page.locator(".contexts").last.locator("mark")).to_have_text(["kohout", "slepicemi"])
    assert page.locator("#item img, #item b").count() == 0
    press(page, "c ArrowDown ArrowDown o ArrowDown c 3 5 5 4")
    expect(page.locator("#status")).to_contain_text("Similarity 5 implies relatedness 5")
    press(page, "5 2 2 u 4")
    expect(page.locator("#status")).to_contain_text("similarity 2, relatedness 4")
    expect(page.locator("#finished")).to_have_text("3 finished")
    expect(page.locator(".word")).to_have_text(["hrad", "zámek"])

    kill(process)
    press(page, "1")
    expect(page.locator("#status")).to_contain_text("Not saved")
    expect(chosen(page)).to_have_count(0)
    start_server(pair_list, "--corpus", corpus, port=urlsplit(address).port)
    press(page, "x")
    expect(page.locator("#status")).to_contain_text("All finished")

    page = sign_in(address, "Anna")
    for words, scores in [
        (["=1+1", "<b>dvě</b>"], "24"),
        (["auto", "automobil"], "55"),
        (["slepice", "kohout"], "35coc"),
    ]:
        press(page, "ArrowLeft")
        expect(page.locator(".word")).to_have_text(words)
        expect(chosen(page)).to_have_text(list(scores))
    (journal,) = read_journals(verdict_folder(pair_list))
    assert journal.first.answers["slepice\tkohout"]["other_sense2"] == "Zavřel odběrový kohout ."
    assert journal.first.answers["hrad\tzámek"] == {"unknown": True}

    other = sign_in(address, "Petr")
    expect(other.locator("#finished")).to_have_text("0 finished")
    expect(chosen(other)).to_have_count(0)


def test_paraphrases_survive_a_killed_server(start_server, sign_in, paraphrases, markup):
    process, address = start_server(paraphrases)
    page = sign_in(address, "Anna")
    expect(page.locator(".evidence")).to_contain_text(f"Včera ORG koupila ORG {markup}")
    expect(page.locator(".evidence mark").first).to_have_text("ORG koupila ORG")
    assert page.locator("#item img, #item b").count() == 0
    press(page, "y y n y y u n y n Shift+Y Shift+N y")
    expect(page.locator("#status")).to_have_text("Saved: šéf is right")

    kill(process)
    _, address = start_server(paraphrases)
    page = sign_in(address, "Anna")
    expect(page.locator("#position")).to_have_text("3 of 3")
    expect(page.locator("#item .current")).to_contain_text("ředitel")
    expect(page.locator("#figures tr").nth(1).locator("td")).to_have_text(["ORG - ORG", "2", "2", "33%", "75%"])
    press(page, "d")
    expect(chosen(page)).to_have_text(list("✓✓✕✓✕✓✕✓✓"))
    press(page, "s")
    expect(page.locator("#status")).to_contain_text("anna.xml")
    saved = read_paraphrases(verdict_folder(paraphrases) / "anna.xml")
    clusters = [[cluster.correct for cluster in link.clusters] for link in saved]
    assert clusters == [[True, True, False], [True, None], [False, False]]
    assert [phrase.correct for area in saved[0].areas for phrase in area.phrases] == [True, False] * 2 + [True] * 2


def test_a_czech_keyboard_the_mouse_and_the_repeat_round(start_server, sign_in, pair_list):
    page = sign_in(start_server(pair_list, "--repeat", 2)[1], "Anna")
    page.dispatch_event("body", "keydown", {"key": "š", "code": "Digit3"})
    page.dispatch_event("body", "keydown", {"key": "š", "code": "Digit3", "repeat": True})  # held down
    expect(chosen(page)).to_have_text(["3"])
    page.locator("#relatedness button").nth(4).dblclick()
    expect(page.locator("#position")).to_have_text("2 of 4")
    press(page, "1 1 2 2 g")
    expect(page.locator("#reply")).to_be_focused()
    press(page, "1 Enter")
    expect(chosen(page)).to_have_text(["3", "4"])
    press(page, "r")
    expect(page.locator("#dialog")).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#position")).to_have_text("1 of 2")
    expect(chosen(page)).to_have_count(0)
    press(page, "0 0")
    expect(page.locator("#finished")).to_have_text("1 finished")
    page.reload()
    expect(page.locator("#position")).to_have_text("2 of 2")
    expect(page.locator("#round")).to_be_visible()


def test_translating(start_server, sign_in, write):
    path = write("english.tsv", "hen\trooster\nseafood\tsea\nqueen\tking\n")
    page = sign_in(start_server(path, "--translate")[1], "Anna")
    page.keyboard.type("slepice\nkohout\n")
    expect(page.locator(".word")).to_have_text(["seafood", "sea"])
    press(page, "Escape x")
    expect(page.locator(".word")).to_have_text(["queen", "king"])
    page.keyboard.type("královna")
    press(page, "Tab")
    page.keyboard.type("král\n")
    expect(page.locator("#status")).to_contain_text("All finished")
    (journal,) = read_journals(verdict_folder(path, translations=True))
    answers = [list(given.values()) for given in journal.first.answers.values()]
    assert answers == [["slepice", "kohout"], [True], ["královna", "král"]]
