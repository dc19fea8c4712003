"""An invented page that the app serves itself, so that it can be tried with no network."""

from pathlib import Path

PATH = "/sample"
PAGE = Path(__file__).with_name("assets") / "sample.html"
QUESTIONS = {
    "How much is an adult return to Great Skerry?": "table",
    "How late can I cancel for a full refund?": "gavel",
    "How many employees does the company have?": "search_off",
}
"""A table cell, a clause and a near miss, each with its icon."""
