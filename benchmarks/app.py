"""Time the app as a person meets it, in Chromium: from launch to form, and from Enter to answer.

    python -m benchmarks.app [--model local] [--runs 3] [--site /usr/share/doc/python3.11/html/faq]

Each run starts the app on an empty store, in a browser that is already open and has nothing cached.
Python keeps its bytecode, as it does for an installed package.
`--site` is a folder of HTML files, on which the library's features are timed as well.
"""

import argparse
import contextlib
import functools
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from scrapemind.ui import sample
from tests.support.app import OUTCOME, SHOWN, App, Visit, chromium

QUESTIONS = [
    *sample.QUESTIONS,
    "Can I bring my dog?",
    "How long is lost property kept?",
    "When does boarding close?",
    "What discount do groups get?",
    "Who founded the company?",
]
CLAIMS = [
    "An adult return to Great Skerry costs £18.40.",
    "The crossing to Holm Island takes 40 minutes.",
    "Ada Larkspur began carrying post in 1924.",
    "The company owns a hotel.",
]
COLUMNS = ["Is there a café on board?", "Which islands take cars?", "When are sailings cancelled?"]

seconds: dict[str, list[float]] = defaultdict(list)


@contextlib.contextmanager
def timed(name: str, visit: Visit, selector: str, text: str = "") -> Iterator[None]:
    """From the start of the block until `text` is on the screen."""
    start = time.perf_counter()
    yield
    visit.page.wait_for_function(SHOWN, arg=[selector, text], timeout=0)
    seconds[name].append(time.perf_counter() - start)


def ask(name: str, visit: Visit, question: str) -> None:
    visit.question.fill(question)
    with timed(name, visit, OUTCOME, question):
        visit.question.press("Enter")


def run(browser: Browser, model: str, site: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder, browser.new_context() as context:
        start = time.perf_counter()
        with App(Path(folder), SCRAPEMIND_MODEL=model, PYTHONDONTWRITEBYTECODE="") as app:
            seconds["launch to server"].append(time.perf_counter() - start)
            visit = Visit(context, app.url)
            seconds["launch to usable form"].append(time.perf_counter() - start)
            visit.enter_url(app.url + sample.PATH)
            ask("first question, asked at once", visit, QUESTIONS[0])
            for question in QUESTIONS[1:]:
                ask("further question", visit, question)
            verify_and_compare(visit)
            if site:
                use_library(visit, site)


def verify_and_compare(visit: Visit) -> None:
    with timed("track an answer", visit, ".st-key-turn", "Tracked"):
        visit.button("Tell me if this changes").click()
        visit.button("Track it").click()
    with timed(f"verify {len(CLAIMS)} claims", visit, ".sm-draft"):
        visit.do("Verify", " ".join(CLAIMS))
    with timed(f"compare on {len(COLUMNS)} questions", visit, ".st-key-turn", "Excel"):
        visit.do("Compare", "\n".join(COLUMNS))
    visit.page.get_by_role("radio", name="Ask").click()
    visit.question.wait_for()


def use_library(visit: Visit, url: str) -> None:
    job = ".st-key-library-job"
    visit.open_sidebar()
    with timed("crawl", visit, job, "new or changed"):
        visit.crawl(url, "folder")
    visit.enter_url("site:folder")
    ask("question to the site", visit, "How do I get started?")
    with timed("refresh", visit, job, "unchanged"):
        visit.choose("folder", "Refresh")
    with timed("report", visit, ".sm-chart"):
        visit.choose("folder", "Report")
    visit.close_dialog()
    with timed("export", visit, job, "Download the export"):
        visit.choose("folder", "Export")
    visit.choose("folder", "Forget")
    with timed("forget", visit, job, "Forgot"):
        visit.button("Forget it").click()


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def serve(folder: Path) -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="local")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--site", type=Path)
    options = parser.parse_args()
    site = serve(options.site) if options.site else None
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        for _ in range(options.runs):
            run(browser, options.model, site)
    print(f"{'seconds':32}{'median':>8}{'worst':>8}{'n':>4}")
    for name, times in seconds.items():
        print(f"{name:32}{median(times):8.2f}{max(times):8.2f}{len(times):4}")


if __name__ == "__main__":
    main()
