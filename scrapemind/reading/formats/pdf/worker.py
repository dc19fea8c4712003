"""The process that opens a PDF. It takes the file on standard input and pickles its `Contents`."""

import io
import pickle
import re
import sys
from contextlib import suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scrapemind.reading import limits
from scrapemind.reading.formats.pdf.geometry import Contents, PdfPage, TextLine
from scrapemind.reading.formats.pdf.glyphs import lines_of

_PICTURE_PIXELS = 2000
_STAMP_CHARACTERS = 100  # A scan may carry a line of real text, such as a date or a file number.
_OUTLINED_LETTERS = 500
_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")


def contents_of(data: bytes, pictures: int) -> Contents:
    """The text of each page, and pictures of at most so many scanned ones."""
    try:
        pdf = pdfium.PdfDocument(data)
        if len(pdf) > limits.PDF_PAGES:
            what = f"a PDF of {len(pdf):,} pages, over the limit of {limits.PDF_PAGES:,}"
            return Contents(fault=("limit", what, "Try a part of it."))
        pdf.init_forms()
        contents = Contents(_title(pdf))
        for number in range(len(pdf)):
            contents.pages.append(_read_page(pdf, number, draw=pictures > 0))
            pictures -= contents.pages[-1].is_scan
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            return Contents(fault=("wall", "a PDF with a password", "Save a copy without one."))
        return Contents(fault=("unsupported", "a damaged PDF", "Try another copy of it."))
    return contents


def _title(pdf: pdfium.PdfDocument) -> str:
    with suppress(UnicodeError):
        return str(pdf.get_metadata_value("Title"))
    return ""


def _read_page(pdf: pdfium.PdfDocument, number: int, draw: bool) -> PdfPage:
    page = pdf[number]
    # What was typed into a form is not part of the page's text until it is flattened.
    if pdf.formenv and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        page = pdf[number]
    pdf_page = PdfPage(lines_of(page.get_textpage()))
    if _is_garbled(pdf_page.lines):
        pdf_page = PdfPage([], is_scan=True)
    elif sum(len(line.text) for line in pdf_page.lines) < _STAMP_CHARACTERS:
        pdf_page.is_scan = _is_drawn_over(page)
    if pdf_page.is_scan and draw:
        picture = io.BytesIO()
        with suppress(ImportError):  # Without the extra, OCR says what to install.
            bitmap = page.render(_PICTURE_PIXELS / max(page.get_size()), grayscale=True)
            bitmap.to_pil().save(picture, "PNG", compress_level=1)
        pdf_page.picture = picture.getvalue() or b"?"
    page.close()
    return pdf_page


def _is_garbled(lines: list[TextLine]) -> bool:
    """A font with no map to Unicode draws proper letters and yields nonsense."""
    text = "".join(line.text for line in lines)
    return len(_UNMAPPED.findall(text)) > max(10, len(text) / 4)


def _is_drawn_over(page: pdfium.PdfPage) -> bool:
    """Whether pictures, or letters turned into outlines, fill much of the page."""
    covered, outlines = 0.0, 0
    for thing in page.get_objects():
        if thing.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += raw.FPDFPath_CountSegments(thing) // 10
        elif thing.type == raw.FPDF_PAGEOBJ_IMAGE:
            while thing.level:  # Inside a form, its own bounds are not the page's.
                thing = thing.container
            left, bottom, right, top = thing.get_bounds()
            covered += (right - left) * (top - bottom)
    width, height = page.get_size()
    return bool(covered > 0.3 * width * height or outlines > _OUTLINED_LETTERS)


def _limit_self() -> None:
    """The limit on time also ends a worker whose parent was killed."""
    with suppress(ImportError, ValueError, OSError):  # Not every system has these.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (limits.PDF_SECONDS, limits.PDF_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PDF_MEMORY, limits.PDF_MEMORY))


if __name__ == "__main__":
    _limit_self()
    pickle.dump(contents_of(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout.buffer)
