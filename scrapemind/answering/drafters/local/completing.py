"""A chosen excerpt may still be a piece of what the question asks for. This gives the whole."""

from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.wording.excerpts import (
    Excerpt,
    block_excerpt,
    excerpt,
    onward_excerpt,
    section_excerpt,
)
from scrapemind.retrieval.pages import Pages

_DECIDING_CHARS = 340
_SECTION_CHARS = 1500


def completed(excerpts: list[Excerpt], inquiry: Inquiry, pages: Pages) -> list[Excerpt]:
    chosen = excerpts[0]
    first, last = chosen.pieces[0], chosen.pieces[-1]
    page = pages.of(first.chunk)
    n = page.index_of(first)
    if inquiry.is_yes_or_no:  # Its conditions seldom announce themselves with an "unless".
        whole = excerpt("paragraph", page.parts[n : page.index_of(last) + 1])
        fits = len(whole.text) <= _DECIDING_CHARS and chosen.kind == "statement"
        others = [one for one in excerpts[1:] if len(whole.text + one.text) <= _DECIDING_CHARS]
        return [whole, *(o for o in others if not whole.covers(o.pieces[0]))] if fits else excerpts
    if inquiry.form["asks_for_section"] and chosen.kind != "section":
        labels = (m for m in page.labels_above(n) if page.kind(m) in ("heading", "term"))
        if (label := next(labels, None)) is not None:
            section = section_excerpt(label, page)
            is_named = inquiry.coverage(page.parts[label].text) > 0
            if is_named and len(section.text) <= _SECTION_CHARS and section.covers(last):
                return [section]
    if chosen.kind != "statement" or inquiry.wants_one_statement:
        return excerpts
    if first.part.kind == "item" and first.text[0].isdigit() and inquiry.form["asks_how"]:
        return [block_excerpt(page.block(n), page)]
    onward = onward_excerpt(chosen, page)
    is_wanted = inquiry.form["asks_how"] or (
        inquiry.form["asks_for_code"] and onward.kind == "block"
    )
    return [onward] if is_wanted else excerpts
