"""Reading a PDF into a page, and saying which of its pages are only pictures."""

import os
import pickle
import re
import subprocess
import sys

from scrapemind.page import Page
from scrapemind.progress import Progress, Step
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats import ocr
from scrapemind.reading.formats.pdf.geometry import Contents
from scrapemind.reading.formats.pdf.layout import blocks_of
from scrapemind.reading.formats.prose import tidy
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

_FILE_NAME = re.compile(r"untitled|microsoft \w+ - |about:blank|.*\.\w{3,4}$", re.IGNORECASE)


def read_pdf(page: Page, data: bytes, settings: Settings, progress: Progress) -> None:
    """Fill in `page`. Raises `ReadError` if none of the PDF can be read."""
    contents = _in_own_process(data, limits.OCR_PAGES if settings.ocr else 0)
    if contents.fault:
        problem, what, advice = contents.fault
        raise ReadError(problem, outcome.arrived(page, what, advice))
    advice = _read_pictures(contents, progress) if settings.ocr else ocr.HOW
    page.blocks = blocks_of(contents.pages)
    page.title = "" if _FILE_NAME.match(contents.title) else tidy(contents.title)
    page.title = page.title or next((b.text for b in page.blocks[:9] if b.kind == "heading"), "")
    if any(pdf_page.picture and not pdf_page.is_scan for pdf_page in contents.pages):
        outcome.mark_recognised(page)
    if scans := [n for n, pdf_page in enumerate(contents.pages, 1) if pdf_page.is_scan]:
        if len(scans) == len(contents.pages) or not page.blocks:
            raise ReadError("needs_extra", outcome.arrived(page, "a scanned PDF", advice))
        listed = ", ".join(map(str, scans[:8])) + ("…" if len(scans) > 8 else "")
        which = f"pages {listed} are pictures" if len(scans) > 1 else f"page {listed} is a picture"
        outcome.mark_partial(page, "needs_extra", f"In this PDF, {which} without text. {advice}")


def _read_pictures(contents: Contents, progress: Progress) -> str:
    """Read the scanned pages. Returns what to do about any that are left."""
    pdf_pages = [pdf_page for pdf_page in contents.pages if pdf_page.picture]
    for done, pdf_page in enumerate(pdf_pages):
        progress(Step("fetch", "Reading scanned pages", done, len(pdf_pages)))
        try:
            pdf_page.lines, pdf_page.is_scan = ocr.lines_in(pdf_page.picture), False
        except ReadError as error:
            return error.reason
    return f"At most {limits.OCR_PAGES} scanned pages are read. Try a part of it."


def _in_own_process(data: bytes, pictures: int) -> Contents:
    """PDFium is not thread-safe, cannot be interrupted, and inflates any stream that it meets."""
    try:
        worker = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.worker", str(pictures)],
            input=data,
            capture_output=True,
            check=True,
            timeout=limits.PDF_SECONDS,
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        what = f"a PDF that takes more than {limits.PDF_SECONDS} s to read"
    except subprocess.CalledProcessError:
        what = f"a PDF that is damaged or needs more than {limits.PDF_MEMORY // limits.MB:,} MB"
    else:
        contents: Contents = pickle.loads(worker.stdout)
        return contents
    return Contents(fault=("limit", what, "Print it to a new PDF, or try a part of it."))
