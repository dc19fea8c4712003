"""Columns, tables and chapters, however a PDF happens to draw them."""

import random

import pytest

from scrapemind.reading.formats.pdf.geometry import PdfPage, TextLine
from scrapemind.reading.formats.pdf.layout import blocks_of
from tests.support.documents import column, pdf, row_at, text_at

BOLD = "Times-Bold"
FILLER = "The harbour is open to all boats in every season of the year."
FARES = (
    "| Route | Ticket | Fare |\n| --- | --- | --- |\n"
    "| North | Adult | 18 |\n| North | Child | 9 |\n"
    "| South | Adult | 26 |\n| South | Child | 13 |"
)


@pytest.fixture
def read_pdf(served):
    return lambda *pages, **parts: served(pdf(*pages, **parts), "application/pdf")


def test_three_columns_drawn_straight_across_are_read_in_turn(read_pdf):
    columns = [
        [f"{name} words fill up line {n} and" for n in range(8)] for name in ("aa", "bb", "cc")
    ]
    rows = (
        row_at(700 - 12 * n, *row, step=150) for n, row in enumerate(zip(*columns, strict=True))
    )

    words = read_pdf("".join(rows)).markdown.split()

    assert words == " ".join(line for lines in columns for line in lines).split()


def test_sentences_side_by_side_stay_a_table(read_pdf):
    row = ("Boats over twelve metres long", "Ask the harbour master first")

    page = read_pdf("".join(row_at(700 - 16 * n, *row, step=200) for n in range(4)))

    assert page.markdown.count(f"| {row[0]} | {row[1]} |") == 4


@pytest.mark.parametrize("step", [12, 24])
def test_a_table_drawn_a_column_at_a_time_has_its_rows(read_pdf, step):
    rows = [line.strip("| ").split(" | ") for line in FARES.split("\n") if "---" not in line]
    cells = (text_at(72 + 99 * x, 700 - step * y, rows[y][x]) for x in range(3) for y in range(5))

    assert read_pdf("".join(cells)).markdown == FARES


@pytest.mark.parametrize("rules", ["", "".join(f"70 {y} 300 1 re f " for y in (693, 653, 613))])
@pytest.mark.parametrize("drop", [0, 10])
def test_a_label_beside_two_rows_belongs_to_both(read_pdf, rules, drop):
    drawn = row_at(700, "Route", "Ticket", "Fare")
    for y, route, adult, child in ((680, "North", "18", "9"), (640, "South", "26", "13")):
        first, label = row_at(y, "", "Adult", adult), row_at(y - drop, route)
        drawn += (first + label if drop else label + first) + row_at(y - 20, "", "Child", child)

    assert read_pdf(rules + drawn).markdown == FARES


def test_a_total_is_not_given_to_the_last_label(read_pdf):
    rows = [("Route", "Ticket", "Fare"), ("North", "Adult", "18"), ("", "Total", "18")]

    page = read_pdf("".join(row_at(700 - 20 * n, *row) for n, row in enumerate(rows)))

    assert page.markdown.endswith("|  | Total | 18 |")


def test_ruled_cells_merge_across_columns_whatever_the_order_of_drawing(read_pdf):
    cells = [
        *[(0, 0, 1, 2, "Ticket"), (1, 0, 2, 1, "Fare"), (1, 1, 1, 1, "Day"), (2, 1, 1, 1, "Night")],
        *[(0, 2, 1, 1, "Adult"), (1, 2, 1, 1, "18"), (2, 2, 1, 1, "25")],
        *[(0, 3, 1, 1, "Child"), (1, 3, 2, 1, "9")],
    ]
    random.Random(1).shuffle(cells)
    drawn = (
        f"{72 + 90 * x} {700 - 20 * y} {90 * wide} {-20 * tall} re S "
        + text_at(76 + 90 * x, 686 - 20 * y, text)
        for x, y, wide, tall, text in cells
    )

    assert read_pdf("".join(drawn)).markdown == (
        "| Ticket | Fare Day | Fare Night |\n| --- | --- | --- |\n"
        "| Adult | 18 | 25 |\n| Child | 9 | 9 |"
    )


def test_a_table_keeps_its_header_over_three_pages_down_to_one_row(read_pdf):
    def rows(*names):
        return "".join(row_at(680 - 14 * n, name, "Ann Lee") for n, name in enumerate(names))

    first = row_at(694, "Berth", "Keeper", font=BOLD) + rows("North", "South")

    page = read_pdf(first + text_at(72, 600, "Continued"), rows("East", "West"), rows("Pontoon"))

    tables = [block for block in page.blocks if block.kind == "table"]
    assert [table.anchor for table in tables] == ["page=1", "page=2", "page=3"]
    assert all(table.text.startswith("| Berth | Keeper |\n| --- |") for table in tables)


def test_a_new_table_on_the_next_page_has_its_own_header(read_pdf):
    def table(*header):
        return row_at(700, *header) + row_at(686, "North", "1", "2") + row_at(672, "West", "3", "4")

    page = read_pdf(table("Berth", "Depth", "Width"), table("Quay", "Fee", "Deposit"))

    assert page.blocks[1].text.startswith("| Quay | Fee | Deposit |\n| --- |")


def test_a_sideways_table_beside_upright_text_keeps_its_rows(read_pdf):
    table = row_at(400, "North", "120", x=-500) + row_at(386, "South", "98", x=-500)

    page = read_pdf(f"{column(FILLER)} 0 -1 1 0 0 0 cm {table}")

    assert page.markdown == f"{FILLER}\n\n| North | 120 |\n| South | 98 |"


def test_the_outline_gives_the_chapters_and_the_page_their_numbers(read_pdf):
    cover = text_at(72, 600, "Harbour rules", 30) + text_at(72, 500, "By the clerk", 24)
    chapter = text_at(72, 740, "Chapter 4", 12) + text_at(72, 716, "FEES", 18) + column(FILLER)
    chapter += text_at(72, 660, "4.9 Late payment") + column(FILLER, top=648)
    outline = [
        "<< /First 10 0 R /Last 12 0 R >>",
        "<< /Title (Fees) /Dest [5 0 R /Fit] /First 11 0 R /Last 11 0 R /Next 12 0 R >>",
        "<< /Title (Late payment) /Dest [5 0 R /XYZ 72 672 0] >>",
        "<< /Title (Opening times) /Dest [7 0 R /Fit] >>",
    ]

    page = read_pdf(
        cover, chapter, column(FILLER, top=500), catalog="/Outlines 9 0 R", extra=outline
    )

    assert [(block.level, block.text) for block in page.blocks if block.kind == "heading"][2:] == [
        (1, "Chapter 4: Fees"),
        (2, "4.9 Late payment"),
        (1, "Opening times"),
    ]


def test_a_sentence_runs_on_past_a_footnote(read_pdf):
    first = column(FILLER, "The fee for a boat that stays for more than one night is set at")

    page = read_pdf(first + text_at(72, 80, "1 Agreed in May.", 7), column("forty pounds."))

    assert page.blocks[0].text.endswith("is set at forty pounds.")


@pytest.mark.parametrize("seed", range(200))
def test_no_arrangement_of_lines_loses_one(seed):
    chance, lines = random.Random(seed), []
    for n in range(chance.randrange(40)):
        left, y = chance.choice([70, 80, 200, 330]), chance.randrange(20) * chance.choice([6, 12])
        text = chance.choice(["{}q", "w{}q:", "some words fill up line {}q"]).format(n + 100)
        lines.append(TextLine(text, left, left + 4 * len(text), y, chance.choice([8, 10, 10, 14])))
    if seed % 2:
        lines.sort(key=lambda line: (-line.y, line.left))

    text = " ".join(block.text for block in blocks_of([PdfPage(list(lines))]))

    assert [line.text for line in lines if line.text not in text] == []
