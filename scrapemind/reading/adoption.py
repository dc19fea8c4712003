"""Filling in a `Page` from its HTML or its drawing, with a word on whatever was not seen."""

from textwrap import shorten
from typing import TYPE_CHECKING

from scrapemind.page import Page
from scrapemind.reading import drawing, limits, outcome
from scrapemind.reading.html import Extraction

if TYPE_CHECKING:
    from scrapemind.reading.browser.tab import Rendering

FINAL = ("wall", "soft_404", "limit")
"""The problems that a browser would not mend."""
_NAMED = 3
_UNSEEN = "It was not seen in a browser, where scripts or style sheets may change it."
_LOST = "The browser showed less than its HTML holds, so the HTML was read."


def _adopt(page: Page, found: Extraction, browser_advice: str) -> None:
    outcome.fill(page, found.document)
    if found.status == "ok" or outcome.is_http_error(page):
        return
    advice = outcome.ADVICE.get(found.problem, outcome.ADVICE[None])
    if found.needs_browser and found.problem not in FINAL:
        advice = browser_advice
    mark = outcome.mark_partial if found.status == "partial" else outcome.mark_unreadable
    mark(page, found.problem, outcome.arrived(page, found.why, advice))


def adopt_unseen(page: Page, found: Extraction, advice: str, *, say_so: bool) -> None:
    _adopt(page, found, f"{_UNSEEN} {advice}")
    if say_so and not page.static and page.status != "unreadable":
        outcome.caution(page, f"{_UNSEEN} {advice}")


def adopt_drawn(page: Page, found: Extraction, drawn: Extraction, rendering: "Rendering") -> None:
    page.rendered, page.render_aborted = True, rendering.aborted
    page.render_seconds = rendering.seconds
    has_left = bool(rendering.moved_to or rendering.status)
    if has_left:
        is_lost = drawing.is_more_than_a_stub(found) and not drawing.is_more_than_a_stub(drawn)
    else:
        is_lost = drawing.has_lost_text(found, drawn, rendering.html)
    if is_lost:
        _adopt(page, found, outcome.ADVICE[None])
        outcome.caution(page, _LOST)
        return
    drawing.restore_rows(found, drawn)
    page.render_changed = drawing.has_changed(found, drawn)
    page.final_url, page.http_status = rendering.url, rendering.status or page.http_status
    _adopt(page, drawn, outcome.ADVICE[None])
    served = [] if has_left else found.document.documents
    page.documents = list(dict.fromkeys([*page.documents, *served, *rendering.documents]))
    if rendering.unfinished:
        reason = f"It was still loading after {limits.RENDER_SECONDS} s. Try again later."
        outcome.mark_partial(page, "timeout", reason)
    if unread := rendering.unread:
        others = f", and {len(unread) - _NAMED} more" if len(unread) > _NAMED else ""
        named = "; ".join(shorten(what, 100, placeholder="…") for what in unread[:_NAMED])
        outcome.mark_partial(page, "limit", f"Left unread: {named}{others}. {outcome.ADVICE[None]}")
