"""Time `table` on pages that are already read, with no answer in the cache.

    python -m benchmarks.table [--model local] [--pages 10 100] [--questions 5]

The pages are invented, about 1,500 words each, and served on loopback. Each size has a store of its
own, and is timed as the command, so starting and loading the models count.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import scrapemind
from tests.support.server import Server, article

QUESTIONS = [
    "How much does the Team plan cost?",
    "Within how many days can a refund be requested?",
    "Is there a free trial?",
    "In which year was the company founded?",
    "Who audits the accounts?",  # No page says.
]
TOPICS = ("Backups", "Invoices", "Exports", "Support", "Reports", "Calendars", "Forms", "Alerts")
PLACES = ("dashboard", "mobile app", "admin console", "workspace menu", "settings page")
ROLES = ("Owners", "Editors", "Guests", "Managers", "Members")
VERBS = ("review", "archive", "share", "schedule", "rename", "restore")


def page_of(number: int) -> tuple[str, list[str]]:
    """A firm's page, and what a right cell holds for each question."""
    rng = random.Random(number)
    price, days, year = f"£{20 + number}", f"{rng.randint(10, 60)} days", rng.randint(1990, 2020)
    sections = {
        "Prices": f"The Team plan costs {price} a month. There is a free trial for new customers.",
        "Refunds": f"A refund can be requested within {days} of purchase.",
        "About us": f"The company was founded in {year}.",
    }
    for topic in TOPICS:
        sections[topic] = " ".join(
            f"{rng.choice(ROLES)} can {rng.choice(VERBS)} up to {rng.randint(2, 900)} "
            f"{topic.lower()} at a time from the {rng.choice(PLACES)}."
            for _ in range(13)
        )
    body = "".join(f"<h2>{title}</h2><p>{text}</p>" for title, text in sections.items())
    return article(f"Firm {number}", body), [price, days, "yes", str(year), "not_found"]


def measure(pages: int, questions: list[str], model: str) -> str:
    with Server() as server, tempfile.TemporaryDirectory() as home:
        made = [page_of(number) for number in range(pages)]
        urls = [server.add(f"/{number}", html) for number, (html, _) in enumerate(made)]
        for url in urls:
            scrapemind.index(url, settings=scrapemind.Settings(home=Path(home)))
        command = [sys.executable, "-m", "scrapemind", "table", *urls, "--json", "-m", model]
        command += ["--max-age=86400", *(f"--question={question}" for question in questions)]
        start = time.perf_counter()
        env = os.environ | {"SCRAPEMIND_HOME": home}
        printed = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout
        seconds = time.perf_counter() - start
    right = sum(
        wanted in (cell["yes_no"] or cell["value"] or cell["status"])
        for line, (_, expected) in zip(printed.splitlines(), made, strict=True)
        for cell, wanted in zip(json.loads(line)["cells"], expected, strict=False)
    )
    cells = pages * len(questions)
    pace = f"{seconds:.1f} s, {seconds / cells:.2f} s a cell"
    return f"{pages} by {len(questions)}: {pace}, {right} of {cells} right"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--pages", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--questions", type=int, choices=range(1, 6), default=5)
    given = parser.parse_args()
    for size in given.pages:
        print(measure(size, QUESTIONS[: given.questions], given.model), flush=True)
