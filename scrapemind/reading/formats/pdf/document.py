"""Reading a PDF into a page, and saying what in it was left unread."""

import re
from dataclasses import replace

from scrapemind.page import Anchor, Block, Page
from scrapemind.progress import Progress, Step
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats import ocr, prose
from scrapemind.reading.formats.isolation import FileError, isolated
from scrapemind.reading.formats.pdf.geometry import Contents, PdfPage
from scrapemind.reading.formats.pdf.headings import FILE_NAME
from scrapemind.reading.formats.pdf.layout import blocks_of
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

_VIEWER = re.compile(r"Adobe|Acrobat|PDF[- ]?(viewer|reader)", re.IGNORECASE)
_NOTICE_CHARS = 1200


def read_pdf(page: Page, data: bytes, settings: Settings, progress: Progress) -> None:
    """Fill in `page`. Raises `FileError` if none of the PDF can be read."""
    pictures = limits.OCR_PAGES if settings.ocr else 0
    contents: Contents = isolated("pdf.worker:contents_of", data, pictures, what="a PDF")
    figures: dict[str, list[Block]] = {}
    advice = _recognise(contents.pages, figures, progress) if settings.ocr else ocr.HOW
    blocks: list[Block] = []
    for block in blocks_of(contents.pages):
        blocks += figures.get(block.fragment, [block]) if block.kind == "gap" else [block]
    has_text = any(block.kind != "gap" for block in blocks)
    page.blocks = _labelled(blocks, contents.pages) if has_text else []
    page.title = "" if FILE_NAME.match(contents.title) else prose.tidy(contents.title)
    prose.titled(page)
    if figures:
        outcome.mark_recognised(page)
    unread = {
        n: p for n, p in enumerate(contents.pages, 1) if p.unread and f"page={n}" not in figures
    }
    whole = {n: p for n, p in unread.items() if p.is_wholly_unread}
    if unread and (len(whole) == len(contents.pages) or not has_text):
        what = f"a PDF that holds only {next(iter(unread.values())).unread}"
        raise FileError("needs_extra", what, advice)
    if whole:
        outcome.mark_partial(page, "needs_extra", f"{_not_read(whole)} {advice}")
    _note_other_contents(page, contents)
    if unread and not whole:
        outcome.mark_partial(page, "gaps", f"{_not_read(unread)} {advice}")


def _recognise(pages: list[PdfPage], figures: dict[str, list[Block]], progress: Progress) -> str:
    """Put what OCR finds in the pages, or in `figures` by anchor. Returns advice for the rest."""
    drawn = {f"page={n}": page for n, page in enumerate(pages, 1) if page.picture}
    for done, (anchor, page) in enumerate(drawn.items()):
        progress(Step("fetch", "Reading scanned pages", done, len(drawn)))
        try:
            if page.is_wholly_unread:
                page.lines, page.unread, figures[anchor] = ocr.lines_in(page.picture), "", []
                page.bookmarks = []  # Their places are not in the picture's pixels.
            else:
                figures[anchor] = [_in_figure(b, anchor) for b in ocr.read_image(page.picture)]
        except ReadError as error:
            return error.reason
    return f"At most {limits.OCR_PAGES} pages are read by OCR. Try a part of it."


def _labelled(blocks: list[Block], pages: list[PdfPage]) -> list[Block]:
    """A quote is cited by the printed number of its page, and linked by the page's position."""
    anchors = {
        f"page={number}": str(Anchor(f"page={number}", label))
        for number, page in enumerate(pages, 1)
        if (label := prose.tidy(page.label)) != str(number)
    }
    return [replace(block, anchor=anchors.get(block.anchor, block.anchor)) for block in blocks]


def _in_figure(block: Block, anchor: str) -> Block:
    if block.kind == "heading":
        return Block("paragraph", block.text, anchor=anchor)
    return replace(block, anchor=anchor)


def _not_read(pages: dict[int, PdfPage]) -> str:
    kinds = " or ".join(dict.fromkeys(page.unread for page in pages.values()))
    labels = [prose.tidy(page.label) or str(number) for number, page in pages.items()]
    listed = ", ".join(labels[:8]) + ("…" if len(labels) > 8 else "")
    return f"Not read in this PDF: {kinds} on page{'s' * (len(labels) > 1)} {listed}."


def _note_other_contents(page: Page, contents: Contents) -> None:
    """One short page may only stand in front of the real contents."""
    text = " ".join(block.text for block in page.blocks)
    is_short = len(contents.pages) == 1 and len(text) < _NOTICE_CHARS
    if is_short and _VIEWER.search(text):
        reason = "This PDF may be only a notice to use another viewer. Print it to a new PDF there."
        outcome.mark_partial(page, "unsupported", reason)
    if contents.attachments:
        names = prose.tidy(", ".join(contents.attachments))[:200]
        page.blocks.append(prose.unread(f"the attached {names}"))
        reason = (
            f"Files attached to this PDF were not read: {names}. Save them and give their paths."
        )
        outcome.mark_partial(page, "unsupported" if is_short else "gaps", reason)
