from pathlib import Path

import pytest

from scrapemind.reading import limits, read
from scrapemind.reading.formats import isolation
from tests.support.documents import PICTURE, column, deflated_zeros, pdf, text_at

FILLER = "The harbour is open to all boats in every season of the year."


@pytest.fixture
def read_pdf(served):
    return lambda *pages: served(pdf(*pages), "application/octet-stream")


def test_a_printed_report_keeps_its_outline_values_and_table():
    page = read(str(Path(__file__).parent / "files" / "harbour.pdf"))

    outline = [(block.level, block.text) for block in page.blocks if block.kind == "heading"]
    assert outline == [(1, "Harbour report"), (2, "Fees"), (2, "Rules"), (3, "History")]
    for passage in (
        "rated for 10^6 cycles and cost £2.3^1 million on the 4th of May",
        "| Berth | 2023 | 2024 | Note |\n| --- | --- | --- | --- |\n",
        "| North quay | 120 | 135 | Includes water and shore power all year |\n",
        "| South quay and the old coal steps |  | 98 | New |\n",
        "keep the steps clear at all times.\n2. No fires.",
        "Harbour Office\n12 Kiln Yard\nQuillmere",
    ):
        assert passage in page.markdown
    assert next(b.anchor for b in page.blocks if "depth of 4.5 metres" in b.text) == "page=2"


def test_only_the_hyphens_that_line_breaks_made_are_removed(read_pdf):
    lines = column(
        "The trust will pay for all of the necessary mainte-",
        "nance of the quay, and for any part of the old break-",
        "water that is at least partly owned by some non-",
        "members, but it will not be paying for a new sea-",
        "wall, as the sea-wall and the breakwater date from 1890-",
        "1895.",
    )

    assert read_pdf(lines).markdown == (
        "The trust will pay for all of the necessary maintenance of the quay, and for any part of "
        "the old breakwater that is at least partly owned by some non-members, but it will not be "
        "paying for a new sea-wall, as the sea-wall and the breakwater date from 1890-1895."
    )


def test_a_sentence_runs_over_a_page_past_header_and_footer(read_pdf):
    bodies = [
        column(FILLER, "The fee for a boat that stays for more than one night is set at"),
        column("40 pounds a week. Dogs go free."),
        column(FILLER),
    ]

    page = read_pdf(
        *(
            text_at(72, 760, "Harbour Trust") + body + text_at(300, 40, f"Page {n} of 3")
            for n, body in enumerate(bodies, 1)
        )
    )

    first, second, _, header = page.blocks
    assert (first.anchor, first.text[-27:]) == ("page=1", "is set at 40 pounds a week.")
    assert (second.anchor, second.text) == ("page=2", "Dogs go free.")
    assert (header.text, header.main) == ("Harbour Trust", False)


def test_figures_at_the_foot_of_each_page_are_no_footer(read_pdf):
    page = read_pdf(*(column(FILLER) + text_at(72, 40, f"Total: {n}") for n in (310, 95, 1200)))

    assert all(f"Total: {n}" in page.markdown for n in (310, 95, 1200))


def test_two_columns_are_read_one_after_the_other(read_pdf):
    left = [f"left words that fill up line {n} and" for n in range(20)]
    right = [f"right words that fill up line {n} and" for n in range(20)]

    assert read_pdf(column(*left) + column(*right, x=320)).markdown == " ".join(left + right)


def test_a_table_on_its_side_is_still_a_table(read_pdf):
    rows = [("North", "120"), ("South", "98")]
    cells = (text_at(72 + 99 * x, -99 - 14 * y, rows[y][x]) for y in (0, 1) for x in (0, 1))

    page = read_pdf(f"0 1 -1 0 0 0 cm {''.join(cells)}")

    assert page.markdown == "| North | 120 |\n| South | 98 |"


def test_scanned_pages_are_owned_up_to(read_pdf):
    scanned = read_pdf(PICTURE + text_at(72, 20, "Scanned on 4 May"))
    mixed = read_pdf(column(FILLER), PICTURE, "")

    assert (scanned.status, scanned.problem) == ("unreadable", "needs_extra")
    assert '".[ocr]"' in scanned.reason
    assert (mixed.status, mixed.markdown) == (
        "partial",
        f"{FILLER}\n\n[Not read: a scan on page 2]",
    )
    assert (mixed.problem, "a scan on page 2" in mixed.reason) == ("needs_extra", True)


def test_a_damaged_pdf_is_unreadable(served):
    assert "a damaged PDF" in served(pdf(column(FILLER))[:90], "application/pdf").reason


def test_too_many_pages_are_refused(read_pdf):
    page = read_pdf(*[""] * (limits.PDF_PAGES + 1))

    assert (page.problem, "5,001 pages" in page.reason) == ("limit", True)


def test_a_compression_bomb_takes_down_only_its_own_process(read_pdf):
    assert read_pdf(deflated_zeros(4000)).status == "unreadable"


def test_a_pdf_that_takes_too_long_is_stopped(read_pdf, monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS", 0.001)

    assert read_pdf(column(FILLER)).problem == "limit"
