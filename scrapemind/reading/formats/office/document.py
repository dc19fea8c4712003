"""Reading an Office file or an e-book into a page."""

from scrapemind.page import Page
from scrapemind.progress import Progress
from scrapemind.reading import outcome
from scrapemind.reading.formats.isolation import FileError, isolated
from scrapemind.reading.formats.prose import titled
from scrapemind.settings import Settings


def read_office(page: Page, data: bytes, _settings: Settings, _progress: Progress) -> None:
    page.blocks = isolated("office.worker:blocks_in", data, what="an Office file")
    titled(page)
    gaps = sum(block.kind == "gap" for block in page.blocks)
    if gaps:
        advice = "Save it as a PDF, and read that with --ocr."
        if gaps == len(page.blocks):
            raise FileError("needs_extra", "a file that holds only pictures or charts", advice)
        reason = "Pictures or charts in it, or formulas with no saved value, were not read."
        outcome.mark_partial(page, "gaps", f"{reason} {advice}")
