"""The app as a real process on loopback, and a person's ways of using it in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import expect

from scrapemind.settings import Settings
from tests.conftest import KEPT

ROOT = Path(__file__).parents[2]
LAUNCH = [sys.executable, "-m", "scrapemind", "ui", "--no-browser"]
FROM_CHECKOUT = [
    *(sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")),
    "--server.headless=true",
]
BOXES = {"Verify": "Draft", "Compare": "Questions"}
PATIENCE = 240  # Seconds. A first run downloads the multilingual models.
# Playwright's own waits back off, and so add up to a second.
SHOWN = """([selector, text]) =>
    [...document.querySelectorAll(selector)].some((node) => node.textContent.includes(text))"""
USABLE = """window.scrapemind && [".st-key-url input", ".st-key-ask button", ".st-key-library h2"]
    .every((selector) => document.querySelector(selector))"""
OUTCOME = ".st-key-turn .sm-card:has(.sm-verdict, .sm-problem) .sm-question"

expect.set_options(timeout=PATIENCE * 1000)


class App:
    def __init__(self, folder, command=LAUNCH, **variables):
        self.home, self.log = folder / "home", folder / "app.log"
        ours = ("SCRAPEMIND_", "GOOGLE_", "GEMINI_", "STREAMLIT_")
        env = {k: v for k, v in os.environ.items() if k in KEPT or not k.startswith(ours)}
        env |= {
            "SCRAPEMIND_HOME": str(self.home),
            "SCRAPEMIND_MODEL": "local-small",
            "SCRAPEMIND_ONLY_HOSTS": "127.0.0.1",
        }
        self.settings = Settings(home=self.home, only_hosts="127.0.0.1", render="never")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=env | variables, stdout=log, stderr=log
            )

    def __enter__(self):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"is at (\S+) ", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise AssertionError(f"The app did not start: {self.log.read_text()}")
            time.sleep(0.05)
        self.url = found[1]
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(30)
        finally:
            self.process.kill()


def chromium(playwright):
    names = (os.environ.get("SCRAPEMIND_BROWSER", ""), "chromium", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=found)


class Visit:
    """One browser tab."""

    def __init__(self, context, address):
        self.page = page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        self.requests = []
        page.on("request", lambda request: self.requests.append(request.url))
        self.url = page.get_by_role("textbox", name="URL", exact=True)
        self.question = page.get_by_role("textbox", name="Question", exact=True)
        self.status = page.locator(".st-key-status")
        self.card = page.locator(".st-key-turn .sm-card")
        self.verdict = self.card.locator(".sm-verdict")
        self.chunks = page.locator(".st-key-turn .sm-chunk")
        self.sidebar = page.get_by_test_id("stSidebar")
        self.earlier = page.locator(".sm-earlier")
        self.job = page.locator(".st-key-library-job")
        self.dialog = page.get_by_role("dialog")
        page.goto(address)
        page.wait_for_function(USABLE)

    def button(self, name):
        return self.page.get_by_role("button", name=name).filter(visible=True)

    def enter_url(self, url):
        self.url.fill(url)
        self.url.press("Tab")

    def submit(self, question):
        self.question.fill(question)
        self.question.press("Enter")

    def ask(self, question, url=None):
        """Ask, and wait for the outcome."""
        if url is not None:
            self.enter_url(url)
        self.submit(question)
        self.page.wait_for_function(SHOWN, arg=[OUTCOME, question], polling=50)
        expect(self.question).to_have_value("")

    def do(self, mode, text):
        """Verify a draft, or compare the pages on some questions."""
        self.page.get_by_role("radio", name=mode).click()
        self.page.get_by_role("textbox", name=BOXES[mode]).fill(text)
        self.page.locator(".st-key-ask button").click()

    def open_sidebar(self):
        if self.sidebar.get_attribute("data-collapsed") == "true":
            self.page.get_by_test_id("stExpandSidebarButton").click()
        expect(self.sidebar).to_contain_text("Library")

    def close_dialog(self):
        self.dialog.get_by_role("button", name="Close").click()
        expect(self.dialog).to_be_hidden()

    def use_gemini(self, key):
        self.open_sidebar()
        self.sidebar.get_by_label("Gemini key").fill(key)
        self.sidebar.get_by_label("Gemini key").press("Enter")
        self.sidebar.get_by_role("radio", name="Gemini").click()
        expect(self.sidebar).to_contain_text("Page text leaves")

    def crawl(self, url, name, limit=""):
        self.sidebar.get_by_text("Crawl a site").click()
        self.sidebar.get_by_label("Start at").fill(url)
        self.sidebar.get_by_label("Name", exact=True).fill(name)
        self.sidebar.get_by_label("Page limit").fill(limit)
        self.sidebar.get_by_role("button", name="Crawl", exact=True).click()

    def give_file(self, name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        self.dialog.locator("input[type=file]").set_input_files(file)

    def forget(self, name):
        self.choose(name, "Forget")
        self.button("Forget it").click()
        expect(self.job).to_contain_text("Forgot")

    def entry(self, name):
        return self.sidebar.locator('[class*="st-key-entry-"]').filter(has_text=name)

    def choose(self, name, action):
        self.entry(name).get_by_role("button", name="More").click()
        self.page.get_by_role("menuitem", name=action).click()
