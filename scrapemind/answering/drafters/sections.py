"""A section that the question names, by its number or its heading. No model is needed."""

import re
from collections.abc import Iterable

from scrapemind.answering.draft import Draft
from scrapemind.answering.wording.excerpts import Excerpt, excerpt, section_excerpt
from scrapemind.chunking.structure import PageStructure
from scrapemind.text.questions import section_asked_for
from scrapemind.text.tokens import meaning

_PART = r"(?:section|clause|article|chapter|paragraph|part|rule|§)"
_NUMBERED = re.compile(rf"(?:the )?(?:{_PART} ?)?(\d+(?:\.\d+)*[a-z]?)\.?", re.IGNORECASE)
_FILLER = meaning("section clause article chapter paragraph part page bit")


def named_section(question: str, pages: Iterable[PageStructure]) -> Draft | None:
    """None unless exactly one section goes by that name."""
    is_bare = re.match(_PART, question, re.IGNORECASE) and _NUMBERED.fullmatch(question.strip("?"))
    if not (name := question.strip("?") if is_bare else section_asked_for(question)):
        return None
    number = _NUMBERED.fullmatch(name)
    found = [
        one
        for page in pages
        for one in (_by_number(number[1], page) if number else _by_name(name, page))
    ]
    return Draft("answer", excerpts=found) if len(found) == 1 else None


def _by_number(number: str, page: PageStructure) -> list[Excerpt]:
    """A heading with that number; else a numbered clause, with those under it."""
    opening = rf"(?:- )?(?:{_PART} ?)?{re.escape(number)}"
    starts = re.compile(rf"{opening}(?:[.:)]?\s|\.?$)", re.IGNORECASE)
    named = [n for n, one in enumerate(page.parts) if one.part.main and starts.match(one.text)]
    if headings := _sections(named, page):
        return headings
    below = re.compile(rf"{opening}\.\d|(?:- )?\(?[a-z]{{1,3}}\)", re.IGNORECASE)
    clauses = []
    for n in (n for n in named if page.kind(n) in ("paragraph", "item")):
        end = page.sublist(n)[-1] + 1
        while end < len(page.parts) and below.match(page.parts[end].text):
            end += 1
        clauses.append(excerpt("section", page.parts[n:end]))
    return clauses


def _by_name(name: str, page: PageStructure) -> list[Excerpt]:
    wanted = meaning(name) - _FILLER
    labels = [n for n in range(len(page.parts)) if page.kind(n) in ("heading", "term")]
    words = {n: meaning(re.sub(r"^[\d.]+ ", "", page.parts[n].text)) - _FILLER for n in labels}
    return _sections([n for n in labels if wanted and words[n] == wanted], page)


def _sections(labels: list[int], page: PageStructure) -> list[Excerpt]:
    own = [n for n in labels if page.kind(n) in ("heading", "term") and page.parts[n].part.main]
    return [section_excerpt(n, page) for n in own if len(page.section(n)) > 1]
