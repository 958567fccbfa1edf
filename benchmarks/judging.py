"""Times the judging page in headless Chromium, and the search for contexts, on made-up lists of 10,000 items.

    python benchmarks/judging.py [--items N] [--corpus PATH --pairs FILE]

It needs playwright, and Chromium on PATH.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from semsim.judging.journal import Journal
from semsim.judging.link_task import LinkTask
from semsim.judging.task import verdict_folder
from semsim.mining.link_files import write_paraphrases
from semsim.mining.links import Area, Cluster, Evidence, Link, Phrase

SEMSIM = [sys.executable, "-m", "semsim"]
VERDICTS = 100
OFFLINE = [
    "--no-first-run",
    "--disable-sync",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]

# From the key to the frame after the page's last change for it, which includes the write to disk and the next item.
TIME_A_KEY = """async (key) => {
  const changed = (id) => new Promise((done) => {
    const observer = new MutationObserver(() => done(observer.disconnect()));
    observer.observe(document.getElementById(id), { childList: true });
  });
  const finished = document.getElementById("finished").textContent;
  const start = performance.now();
  const saved = changed("status");
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code: `Digit${key}`, bubbles: true }));
  await saved;
  if (!document.getElementById("status").textContent.startsWith("Saved")) throw new Error("not saved");
  if (finished !== document.getElementById("finished").textContent) await changed("position");
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def made_up_links(count, phrases=3):
    def group(keyword):
        texts = [f"A {keyword} {at} B" for at in range(phrases)]
        return [Phrase(text, [Evidence(f"Yesterday {text}, according to several people.", 10, 20)]) for text in texts]

    return [
        Link(
            (f"TYPE{at % 8}", f"TYPE{at % 7}"),
            [Cluster(f"buy{at}"), Cluster(f"take{at}")],
            [Area([("Alfa", "Beta")], [group(f"buy{at}"), group(f"take{at}")])],
        )
        for at in range(count)
    ]


def prejudge(path, kind, answers):
    """Verdicts on the first half, so that the judge resumes in the middle."""
    verdict_folder(path).mkdir()
    journal = Journal(verdict_folder(path) / "anna.jsonl", "anna", kind)
    for key, given in answers[: len(answers) // 2]:
        journal.record(False, key, given)


@contextmanager
def server(*arguments, **options):
    started = time.perf_counter()
    command = [*SEMSIM, "judge", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            address = process.stdout.readline().strip()
            yield address, time.perf_counter() - started, psutil.Process(process.pid).memory_info().rss / 1e6
        finally:
            process.kill()


@contextmanager
def chromium(profile):
    """Playwright would start it in a process session of its own, which does not share this script's priority."""
    command = ["chromium", "--headless", "--remote-debugging-port=0", f"--user-data-dir={profile}", *OFFLINE]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, sync_playwright() as driver:
        try:
            address = next(line.split()[-1] for line in process.stderr if line.startswith("DevTools listening"))
            threading.Thread(target=process.stderr.read, daemon=True).start()
            browser = driver.chromium.connect_over_cdp(address)
            browser.new_page().close()  # let the browser finish starting
            yield browser
        finally:
            process.terminate()


def time_page(browser, name, path):
    with server(path) as (address, start_up, _):
        page = browser.new_page()
        started = time.perf_counter()
        page.goto(address)
        page.locator("#name").fill("anna")
        page.keyboard.press("Enter")
        page.wait_for_function("() => !document.getElementById('desk').hidden")
        opened = time.perf_counter() - started
        times = [page.evaluate(TIME_A_KEY, "1") for _ in range(VERDICTS)]
        page.close()
    print(
        f"{name}: server ready in {start_up:.2f} s; page open, signed in and resumed in {opened:.2f} s; "
        f"a verdict in {statistics.median(times):.0f} ms (median of {VERDICTS}), slowest {max(times):.0f} ms"
    )


def time_pages(folder, count):
    pairs = [f"word{at}\tother{at}" for at in range(count)]
    (folder / "pairs.tsv").write_text("\n".join(pairs))
    prejudge(folder / "pairs.tsv", "pairs", [(pair, {"similarity": 2, "relatedness": 3}) for pair in pairs])
    write_paraphrases(folder / "links.xml", links := made_up_links(count))
    for link in links:
        for part in [*link.clusters, *link.areas[0].phrases]:
            part.correct = True
    prejudge(folder / "links.xml", "paraphrases", list(LinkTask(links).answers_in_file().items()))
    write_paraphrases(folder / "large.xml", made_up_links(1, phrases=1000))
    with chromium(folder / "profile") as browser:
        time_page(browser, f"{count:,} pairs", folder / "pairs.tsv")
        time_page(browser, f"{count:,} links", folder / "links.xml")
        time_page(browser, "one link of 2,000 phrases", folder / "large.xml")


def time_contexts(folder, pairs, corpus):
    environment = os.environ | {"SEMSIM_CACHE": str(folder / "cache")}
    for name in ("first start", "later starts"):
        with server(pairs, "--corpus", corpus, "--out", folder / "verdicts", env=environment) as (_, seconds, memory):
            print(f"contexts, {name}: {seconds:.1f} s, {memory:.0f} MB resident")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--corpus", help="also time the search for the contexts of --pairs")
    parser.add_argument("--pairs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_pages(Path(scratch), arguments.items)
        if arguments.corpus:
            time_contexts(Path(scratch), arguments.pairs, arguments.corpus)
