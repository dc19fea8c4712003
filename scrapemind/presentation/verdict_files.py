"""A checked draft as a Markdown or HTML report. Text from drafts and pages stays text in each."""

from collections.abc import Callable, Iterator
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from scrapemind.presentation.quotes import QuoteGroup, breadcrumb
from scrapemind.presentation.segments import cell_spans, divide
from scrapemind.presentation.table_files import escaped, linked
from scrapemind.presentation.verdicts import (
    PresentedVerdict,
    count_line,
    draft_stretches,
    present_verdict,
    stretches,
)
from scrapemind.text.humanize import dotted, stamp
from scrapemind.urls import WEB

if TYPE_CHECKING:
    from scrapemind.answering.claims.results import VerifiedText
    from scrapemind.results import Quote

Stretches = list[tuple[str, bool]]

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.55 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem;
  color: #1f2328; background: #fff; overflow-wrap: anywhere }
h2 { font-size: 1rem; margin: 0 } small { color: #59636e } mark { background: #ffe08a }
blockquote, .draft { white-space: pre-wrap } blockquote { margin: .5rem 0 0 1rem }
table { border-collapse: collapse } th, td { border: 1px solid #d1d9e0; padding: .2rem .6rem;
  text-align: start }
.draft a { color: inherit; text-decoration: underline 2px var(--tone) }
section { border-left: 4px solid var(--tone); padding-left: 1rem; margin: 1.5rem 0 }
section h2, sup { color: var(--tone) }
.supported { --tone: #1a7f37 } .contradicted { --tone: #cf222e } .not_found { --tone: #8250df }
.undecided { --tone: #9a6700 } .unreadable { --tone: #59636e }
</style>"""


class _Passage(NamedTuple):
    title: str
    """That of its section, if it is the first there."""
    text: Stretches
    source: str
    url: str
    rows: list[tuple[bool, list[Stretches]]]
    """If it is all of a table: whether each row is the header, and its cells."""


def _passages(shown: PresentedVerdict) -> Iterator[_Passage]:
    for title, groups in shown.sections:
        for n, (group, quote) in enumerate((g, quote) for g in groups for quote in g.quotes):
            chunk, header = group.chunk, group.table_header(quote)
            text = [(f"{header}\n", False)] * bool(header) + stretches(quote.text, quote.marks)
            where = breadcrumb(quote.heading_path, chunk.title)
            name = chunk.title or chunk.url
            source = dotted(
                name, where != name and where, quote.place, f"read {stamp(chunk.fetched_at)}"
            )
            yield _Passage("" if n else title, text, source, quote.url, _rows(group, quote))


def _rows(group: QuoteGroup, quote: "Quote") -> list[tuple[bool, list[Stretches]]]:
    text, rows = group.chunk.text, group.segments(quote)
    marks = [(quote.start + start, quote.start + end) for start, end in quote.marks]

    def cell(start: int, end: int) -> Stretches:
        parts = divide(start, end, marks)
        return [(text[low:high].replace("\\|", "|"), marked) for marked, low, high in parts]

    if not all(row.table and text.startswith("|", row.start) for row in rows):
        return []
    return [(row.kind == "header", [cell(*at) for at in cell_spans(text, row)]) for row in rows]


def _title(verified: "VerifiedText") -> str:
    return f"Claims checked: {verified.title}" if verified.title else "Claims checked"


def as_markdown(verified: "VerifiedText") -> bytes:
    """The words that differ are in bold."""

    def marked(text: Stretches) -> str:
        pieces = ("<b>{}</b>" if is_marked else "{}" for _, is_marked in text)
        return "".join(
            " " * words[:1].isspace() + piece.format(escaped(words)) + " " * words[-1:].isspace()
            for piece, (words, _) in zip(pieces, text, strict=True)
        )

    parts = [f"# {escaped(_title(verified))}", count_line(verified), escaped(verified.message)]
    for n, shown in enumerate(map(present_verdict, verified.claims), start=1):
        parts += [f"## {n}. {shown.outcome.word}", f"Claim: {marked(shown.claim)}"]
        parts.append(escaped(shown.message))
        for passage in _passages(shown):
            parts.append(passage.title and f"{passage.title}:")
            parts.append(f"> “{marked(passage.text)}”\n>\n> {linked(passage.source, passage.url)}")
    return ("\n\n".join(filter(None, parts)) + "\n").encode(errors="replace")


def as_html(verified: "VerifiedText") -> bytes:
    """One file that loads nothing: the draft with its claims underlined, and then each verdict."""

    def marked(text: Stretches) -> str:
        return "".join(
            f"<mark>{escape(t)}</mark>" if is_marked else escape(t) for t, is_marked in text
        )

    def quoted(passage: _Passage) -> str:
        rows = "".join(
            f"<tr>{''.join(f'<{name}>{marked(cell)}</{name}>' for cell in cells)}</tr>"
            for is_header, cells in passage.rows
            for name in ["th" if is_header else "td"]
        )
        return f"<table>{rows}</table>" if rows else f"{marked(passage.text)}\n"

    def in_draft(text: str, n: int | None) -> str:
        if n is None:
            return escape(text)
        result = verified.claims[n]
        label = f"{n + 1} {present_verdict(result).outcome.word.lower()}"
        return (
            f'<a class="{result.status}" href="#claim-{n + 1}">{escape(text)}<sup>{label}</sup></a>'
        )

    title = escape(_title(verified))
    lines = [_HEAD, f"<title>{title}</title></head><body><h1>{title}</h1>"]
    lines += [f"<p>{escape(text)}</p>" for text in (count_line(verified), verified.message) if text]
    draft = "".join(in_draft(*stretch) for stretch in draft_stretches(verified))
    lines.append(f'<div class="draft">{draft}</div>')
    for n, result in enumerate(verified.claims, start=1):
        shown = present_verdict(result)
        lines.append(f'<section id="claim-{n}" class="{result.status}">')
        lines.append(f"<h2>{n}. {shown.outcome.word}</h2><p>{marked(shown.claim)}</p>")
        lines += [f"<p>{escape(shown.message)}</p>"] * bool(shown.message)
        for passage in _passages(shown):
            source = escape(passage.source)
            if passage.url.startswith(WEB):
                source = f'<a href="{escape(passage.url)}" rel="noreferrer">{source}</a>'
            lines += [f"<p>{passage.title}:</p>"] * bool(passage.title)
            lines.append(f"<blockquote>{quoted(passage)}<small>{source}</small></blockquote>")
        lines.append("</section>")
    return "\n".join([*lines, "</body></html>\n"]).encode(errors="replace")


class ReportFormat(NamedTuple):
    name: str
    media_type: str
    write: Callable[["VerifiedText"], bytes]


REPORT_FORMATS = {
    ".md": ReportFormat("Markdown", "text/markdown", as_markdown),
    ".html": ReportFormat("HTML", "text/html", as_html),
}
