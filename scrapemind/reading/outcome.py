"""Making a `Page` of what arrived, and saying why when it falls short."""

from dataclasses import fields
from datetime import UTC, datetime
from http import HTTPStatus
from textwrap import shorten

from scrapemind.page import Document, Page, Problem
from scrapemind.reading.http.response import ReadError, Response

_SIGN_IN = "If you have access, pass your session with --cookies or --header"
_SAVE = "save the page from your browser and give the file's path"
_RECOGNISED = (
    "Text was recognised in pictures or speech, and may hold mistakes: "
    "check a figure against the original."
)
ADVICE: dict[Problem | None, str] = {
    "wall": f"{_SIGN_IN}, or {_SAVE}.",
    "soft_404": "Check the URL.",
    "limit": "Try a part of it.",
    None: f"If it looks right in your browser, {_SAVE}.",
}


def page_of(url: str, response: Response) -> Page:
    """A page with the facts of `response`, and as yet no content."""
    return Page(
        url=url,
        final_url=response.url,
        status="ok",
        fetched_at=datetime.now(UTC),
        access=response.access,
        http_status=response.status,
        content_type=response.content_type,
        size=len(response.body),
        etag=response.headers.get("etag", ""),
        last_modified=response.headers.get("last-modified", ""),
        retry_after=response.retry_after if response.status in (429, 503) else None,
    )


def failed(url: str, error: ReadError) -> Page:
    """The page of a URL from which nothing arrived."""
    return Page(
        url=url,
        final_url=error.url or url,
        status="unreadable",
        problem=error.problem,
        reason=error.reason,
        fetched_at=datetime.now(UTC),
        http_status=error.http_status,
    )


def fill(page: Page, document: Document) -> None:
    for field in fields(Document):
        setattr(page, field.name, getattr(document, field.name))


def mark_partial(page: Page, problem: Problem | None, reason: str) -> None:
    """Record that some of the page is missing. Earlier reasons stand."""
    if page.status == "ok":
        page.status, page.problem = "partial", problem
    elif page.status == "partial" and page.problem == "gaps":  # Now more is missing than those.
        page.problem = problem
    if page.status == "partial":
        page.reason = f"{page.reason} {reason}" if page.reason else reason


def mark_recognised(page: Page) -> None:
    """A quote is checked against our reading, so one that a model made must say so."""
    caution(page, _RECOGNISED)


def caution(page: Page, note: str) -> None:
    """Tell the user something about the reading, once, and leave its status as it is."""
    if note not in (page.reason or ""):
        page.reason = f"{page.reason} {note}" if page.reason else note


def mark_unreadable(page: Page, problem: Problem | None, reason: str) -> None:
    page.status, page.problem, page.reason, page.blocks = "unreadable", problem, reason, []


def mark_cut_short(page: Page) -> None:
    reason = arrived(
        page,
        "only the start of the page: the connection broke or time ran out",
        "Try again, or raise SCRAPEMIND_TIMEOUT.",
    )
    mark = mark_unreadable if page.status == "unreadable" else mark_partial
    mark(page, "cut_short", reason)


def is_http_error(page: Page) -> bool:
    return not 200 <= (page.http_status or 200) < 300


def arrived(page: Page, what: str, advice: str) -> str:
    """A reason that lets the user judge for themselves what came instead of their page."""
    facts = [f"HTTP {page.http_status}"] if page.http_status else []
    facts.append(_size(page.size))
    if page.title:
        facts.append(f'titled "{_brief(page.title, 80)}"')
    shown = [block for block in page.blocks if block.main] or page.blocks
    if opening := " ".join(b.text[:200] for b in shown[:8] if b.text != page.title):
        facts.append(f'beginning "{_brief(opening, 120)}"')
    return f"What arrived is {what} ({', '.join(facts)}). {advice}"


def http_error(page: Page) -> str:
    status = page.http_status or 0
    if status in (401, 402, 403, 407, 451):
        advice = ADVICE["wall"]
    elif page.retry_after:
        advice = f"The server asks to try again in {page.retry_after:.0f} s."
    elif status in (408, 429) or status >= 500:
        advice = "Try again later."
    else:
        advice = "Check the URL."
    phrase = next((f": {known.phrase}" for known in HTTPStatus if known == status), "")
    return arrived(page, f"an error{phrase}", advice)


def _brief(text: str, width: int) -> str:
    text = " ".join(text.split())
    short = shorten(text, width, placeholder="…")
    return short if len(short) > width // 2 or short == text else f"{text[:width]}…"


def _size(size: int) -> str:
    if size < 1000:
        return f"{size} bytes"
    return f"{size / 1e3:.1f} kB" if size < 1e6 else f"{size / 1e6:.1f} MB"
