"""Hands a reply that is not HTML to the reader of its format."""

from scrapemind.page import Document, Page
from scrapemind.progress import Progress
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats import ocr, speech
from scrapemind.reading.formats.captions import read_captions
from scrapemind.reading.formats.data import read_json
from scrapemind.reading.formats.pdf.document import read_pdf
from scrapemind.reading.formats.sniff import Format
from scrapemind.reading.formats.text import read_markdown, read_text
from scrapemind.reading.http.response import ReadError, Response
from scrapemind.settings import Settings

_READABLE = "ScrapeMind reads HTML, PDF, text, Markdown, JSON and captions: convert it to one."


def read_file(
    page: Page, response: Response, kind: Format | None, settings: Settings, progress: Progress
) -> None:
    """Fill in `page`. Raises `ReadError` if there is nothing in it to read."""
    if kind is None:
        what = f"of the type {page.content_type[:80]}" if page.content_type else "of no known type"
        raise ReadError("unsupported", outcome.arrived(page, f"a file {what}", _READABLE))
    if kind == "pdf":
        read_pdf(page, response.body, settings, progress)
    elif kind == "image":
        if not settings.ocr:
            raise ReadError("needs_extra", outcome.arrived(page, "an image", ocr.HOW))
        page.blocks = ocr.read_image(response.body)
    elif kind == "recording":
        if not settings.transcribe:
            raise ReadError("needs_extra", outcome.arrived(page, "a recording", speech.HOW))
        page.blocks = speech.transcribe(response.body, settings, progress)
    else:
        outcome.fill(page, _read_written(response, kind))
    if not page.blocks:
        raise ReadError("empty", outcome.arrived(page, "a file with no text", "Check the URL."))
    if kind in ("image", "recording"):
        outcome.mark_recognised(page)


def _read_written(response: Response, kind: Format) -> Document:
    text = response.text
    if response.cut_short:  # In the piece that the cut went through, `210` may have become `21`.
        text = text[: max(text.rfind("\n"), text.rfind(',"'), 0)]
    if max(map(text.count, "\n\r," if kind == "json" else "\n\r")) > limits.LINES:
        reason = f"It has more than {limits.LINES:,} lines or values. Try a part of it."
        raise ReadError("limit", reason)
    if kind == "markdown" and len(response.body) <= limits.MARKDOWN_BYTES:  # Else it is plain text.
        return read_markdown(text, response.url)
    return {"json": read_json, "captions": read_captions}.get(kind, read_text)(text)
