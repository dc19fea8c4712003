"""Whether a listing was read to its end."""

import re

from scrapemind.answering.drafters.computed.rows import RowGroup
from scrapemind.answering.drafters.computed.task import Computation

_NEAR = 4  # So many parts before and after a listing may speak of it.
_LINE_CHARS = 160
_SHOWN = re.compile(
    r"(?:\b\d+ ?(?:[-–]|to) ?|\b(?:showing|viewed|viewing) )(?P<shown>\d+) of (?:over |about )?"
    r"(?P<total>\d[\d,]*)|\bpage (?P<page>\d+) of (?P<pages>\d+)",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\(?(\d[\d,]*) (?:results|products|items)(?: found)?\)?", re.IGNORECASE)
_MORE = re.compile(
    r"(?:^|\d |· )(?:next page|load more(?: \w+)?|older (?:posts|entries))\W*$|\d\W+next\W*$",
    re.IGNORECASE,
)


def shortfall(listing: RowGroup, task: Computation, *, is_whole: bool) -> str:
    """Why there may be more rows than these; else nothing."""
    page = listing.page
    if not is_whole:
        return "The page was read only in part, so the list may go on."
    if any(page.kind(n) == "gap" for n in range(listing.first - 2, listing.last + 2)):
        return "Part of the list could not be read."
    if task.is_about_page:
        return ""
    around = (
        *range(listing.first - _NEAR, listing.first),
        *range(listing.last, listing.last + _NEAR),
    )
    lines = [page.parts[n].text for n in around if page.kind(n)]
    lines = [line for line in lines if len(line) <= _LINE_CHARS]
    for line in list(filter(_SHOWN.search, lines)) or lines:  # Figures outweigh a button.
        if sign := _sign_of_more(line, len(listing.rows)):
            return f'The list goes on beyond this page ("{sign}"). Ask about those "on this page".'
    return ""


def _sign_of_more(line: str, rows: int) -> str:
    if match := _SHOWN.search(line):
        total = match["total"] or ""
        goes_on = int(total.replace(",", "")) > rows if total else match["pages"] != "1"
        return match[0] if goes_on else ""
    if match := _TOTAL.fullmatch(line):
        return line if int(match[1].replace(",", "")) > rows else ""
    return match[0].strip("· ") if (match := _MORE.search(line)) else ""
