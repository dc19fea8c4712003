"""What runs in the isolated process: from a PDF's bytes to its `Contents`."""

import io
import math
from contextlib import suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scrapemind.reading import limits
from scrapemind.reading.formats.isolation import FileError
from scrapemind.reading.formats.pdf.geometry import Bookmark, Contents, PdfPage, Rect
from scrapemind.reading.formats.pdf.pages import read_page

_PICTURE_PIXELS = 2000


def contents_of(data: bytes, pictures: int) -> Contents:
    """The text of each page, and at most so many pictures of what has none."""
    try:
        return _contents(pdfium.PdfDocument(data), pictures)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise FileError("wall", "a PDF with a password", "Save a copy without one.") from None
        raise FileError("unsupported", "a damaged PDF", "Try another copy of it.") from None


def _contents(pdf: pdfium.PdfDocument, pictures: int) -> Contents:
    if len(pdf) > limits.PDF_PAGES:
        what = f"a PDF of {len(pdf):,} pages, over the limit of {limits.PDF_PAGES:,}"
        raise FileError("limit", what, "Try a part of it.")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        what = "an XFA form, whose pages only Adobe Reader can draw"
        raise FileError("unsupported", what, "Open it there, and print it to a new PDF.")
    pdf.init_forms()
    contents = Contents("", [read_page(pdf, number) for number in range(len(pdf))], [])
    unread = [(number, page) for number, page in enumerate(contents.pages) if page.unread]
    for number, page in sorted(unread, key=lambda pair: not pair[1].is_wholly_unread)[:pictures]:
        page.picture = _picture(pdf[number], page.unread_box)
    with suppress(UnicodeError):
        contents.title = pdf.get_metadata_value("Title")
    with suppress(UnicodeError):
        contents.attachments = [
            pdf.get_attachment(n).get_name() for n in range(pdf.count_attachments())
        ]
    with suppress(UnicodeError):
        for number, page in enumerate(contents.pages):
            page.label = pdf.get_page_label(number)
        _add_bookmarks(pdf, contents.pages)
    return contents


def _add_bookmarks(pdf: pdfium.PdfDocument, pages: list[PdfPage]) -> None:
    for entry in pdf.get_toc():
        place = entry.get_dest()
        if place and (number := place.get_index()) is not None and number < len(pages):
            mode, view = place.get_view()
            y = view[1] if mode == raw.PDFDEST_VIEW_XYZ and len(view) > 1 else 0
            pages[number].bookmarks.append(
                Bookmark(entry.get_title(), entry.level + 1, y or math.inf)
            )


def _picture(page: pdfium.PdfPage, part: Rect | None) -> bytes:
    whole, file = Rect(*page.get_bbox()), io.BytesIO()
    part = part if part and not page.get_rotation() else whole
    crop = [abs(edge - outer) for edge, outer in zip(part & whole, whole, strict=True)]
    with suppress(ImportError):  # Without the extra, OCR says what to install.
        bitmap = page.render(_PICTURE_PIXELS / max(page.get_size()), crop=crop, grayscale=True)
        bitmap.to_pil().save(file, "PNG", compress_level=1)
    return file.getvalue() or b"?"
