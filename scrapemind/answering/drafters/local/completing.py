"""A chosen excerpt may still be a piece of what the question asks for. This gives the whole."""

import re
from itertools import dropwhile

from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.multilingual import ForeignInquiry
from scrapemind.answering.wording.excerpts import (
    Excerpt,
    block_excerpt,
    excerpt,
    onward_excerpt,
    section_excerpt,
    statement_excerpt,
)
from scrapemind.answering.wording.writing import SHORT_CHARS
from scrapemind.chunking.statements import split_part
from scrapemind.chunking.structure import PageStructure
from scrapemind.retrieval.pages import Pages

_DECIDING_CHARS = 340
_EXPLAINING_CHARS = 480
_INSTRUCTS = re.compile(r"[^:]{10,160}:(?:\s|$)")
_SECTION_CHARS = 1500


def completed(excerpts: list[Excerpt], inquiry: Inquiry, pages: Pages) -> list[Excerpt]:
    chosen, *others = excerpts
    page = pages.of(chosen.pieces[0].chunk)
    if inquiry.is_yes_or_no:
        return _with_conditions(chosen, others, page)
    if isinstance(inquiry, ForeignInquiry):
        return [_with_surroundings(chosen, inquiry, page)]
    ways = _its_section, _its_steps, _its_explanation, _its_sequel
    whole = next(filter(None, (way(chosen, inquiry, page) for way in ways)), chosen)
    is_only_told = inquiry.form["asks_how"] and whole.kind in ("statement", "paragraph")
    return [_with_instruction(whole, inquiry, page) if is_only_told else whole]


def _with_conditions(chosen: Excerpt, others: list[Excerpt], page: PageStructure) -> list[Excerpt]:
    """Its short paragraph, since conditions seldom announce themselves with an "unless"."""
    first, last = (page.index_of(chosen.pieces[n]) for n in (0, -1))
    whole = excerpt("paragraph", page.parts[first : last + 1])
    if len(whole.text) > _DECIDING_CHARS or chosen.kind != "statement":
        return [chosen, *others]
    fitting = (one for one in others if len(whole.text + one.text) <= _DECIDING_CHARS)
    return [whole, *(one for one in fitting if not whole.covers(one.pieces[0]))]


def _with_surroundings(chosen: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt:
    """No reader has pointed at the answer, which often stands beside the sentence chosen."""
    if chosen.kind != "statement":
        return chosen
    if (onward := onward_excerpt(chosen, page)).kind == "block":
        return onward
    first, last = chosen.pieces[0], chosen.pieces[-1]
    if inquiry.fits(chosen.text) > 0 or first.part.kind != "paragraph" or first.part != last.part:
        return chosen
    own = [one for one in split_part(page.parts[page.index_of(first)]) if not one.is_withdrawn]
    before = [one for one in own if one.end <= first.start][-1:]
    after = [one for one in own if one.start >= last.end][:1]
    runs = [*before, *chosen.pieces, *after], [*chosen.pieces, *after], [*before, *chosen.pieces]
    wider = (excerpt("statement", run) for run in runs if len(run) > len(chosen.pieces))
    return next((one for one in wider if len(one.text) <= SHORT_CHARS), chosen)


def _its_section(chosen: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt | None:
    above = page.labels_above(page.index_of(chosen.pieces[0]))
    label = next((n for n in above if page.kind(n) in ("heading", "term")), None)
    if label is None or chosen.kind == "section" or not inquiry.form["asks_for_section"]:
        return None
    section, is_named = section_excerpt(label, page), inquiry.coverage(page.parts[label].text) > 0
    fits = len(section.text) <= _SECTION_CHARS and section.covers(chosen.pieces[-1])
    return section if is_named and fits else None


def _its_steps(chosen: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt | None:
    first = chosen.pieces[0]
    is_step = chosen.kind == "statement" and first.part.kind == "item" and first.text[0].isdigit()
    is_wanted = is_step and inquiry.form["asks_how"]
    return block_excerpt(page.block(page.index_of(first)), page) if is_wanted else None


def _its_explanation(chosen: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt | None:
    """Its paragraph from where that first names the thing, since a sentence gives one case."""
    first = chosen.pieces[0]
    if not inquiry.form["asks_meaning"] or chosen.kind != "statement":
        return None
    before = [one for one in split_part(page.parts[page.index_of(first)]) if one.end <= first.start]
    said = list(dropwhile(lambda one: inquiry.missing(one.text), before))
    run = excerpt("statement", [*said, *chosen.pieces])
    return onward_excerpt(run if len(run.text) <= _EXPLAINING_CHARS else chosen, page)


def _its_sequel(chosen: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt | None:
    if chosen.kind != "statement" or inquiry.wants_one_statement:
        return None
    onward, form = onward_excerpt(chosen, page), inquiry.form
    wants_more = form["asks_how"] or form["asks_for_section"] or form["asks_for_all"]
    return onward if wants_more or (form["asks_for_code"] and onward.kind == "block") else None


def _with_instruction(told: Excerpt, inquiry: Inquiry, page: PageStructure) -> Excerpt:
    """A paragraph may tell of a task, and leave it to the next to say what to type."""
    last = told.pieces[-1]
    n = page.index_of(last) + 1
    if last.end < last.part.end or page.kind(n) not in ("paragraph", "record"):
        return told
    after = page.parts[n]
    is_instruction = _INSTRUCTS.match(after.text) and inquiry.coverage(after.text) > 0
    if not is_instruction or page.parents[n] != page.parents[n - 1]:
        return told
    ending = statement_excerpt(split_part(after)[-1], page)
    return excerpt(ending.kind, [*told.pieces, *split_part(after)[:-1], *ending.pieces])
