"""A PDF reads as it is drawn, and owns up to what it draws without text."""

import io
import random
import string

import pytest
from PIL import Image

from scrapemind.passage_links import passage_link, place
from tests.support.documents import (
    PICTURE,
    column,
    pdf,
    picture,
    picture_at,
    row_at,
    text_at,
    unicode_map,
)

FILLER = "The harbour is open to all boats in every season of the year."
PROSE = column(FILLER, "Visitors may walk along the quay, but dogs must be kept on a lead.")
OLD = text_at(72, 600, "The fee was 12 pounds.")
LAYERS = {
    "catalog": "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >>",
    "resources": "/Properties << /Old 5 0 R >> /ExtGState << /Clear << /ca 0 >> >>",
    "extra": ["<< /Type /OCG /Name (Old) >>"],
}


@pytest.fixture
def read_pdf(served):
    return lambda *pages, **parts: served(pdf(*pages, **parts), "application/pdf")


@pytest.mark.parametrize(
    "hidden",
    [
        f"q 1 g {OLD} Q",
        f"q 3 Tr {OLD} Q",
        f"q /Clear gs {OLD} Q",
        f"q 0 0 9 9 re W n {OLD} Q",
        f"q 1 0 0 1 900 0 cm {OLD} Q",
        f"/OC /Old BDC {OLD} EMC",
        f"{OLD} 60 590 200 24 re f",
        OLD + picture_at(60, 590, 200, 24),
    ],
    ids=["white", "no ink", "clear", "clipped", "off page", "layer", "blacked out", "pasted over"],
)
def test_text_that_cannot_be_seen_is_left_out(read_pdf, hidden):
    page = read_pdf(PROSE + hidden, **LAYERS)

    assert (page.status, page.markdown) == ("ok", read_pdf(PROSE).markdown)


def test_a_figure_pasted_over_another_takes_its_place(read_pdf):
    patch = f"q 1 g 113 597 12 11 re f Q {text_at(114, 600, '17')}"

    page = read_pdf(text_at(72, 600, "The fee is 12 pounds.") + PROSE + patch)

    assert "The fee is 17 pounds." in page.markdown
    assert "12" not in page.markdown


def test_white_on_dark_and_the_text_layer_of_a_scan_are_read(read_pdf):
    banner = f"60 590 200 24 re f q 1 g {OLD} Q"
    stripes = "00FF" * 306
    scan = f"q 612 0 0 792 0 0 cm BI /W 612 /H 1 /CS /G /BPC 8 /F /AHx ID {stripes}> EI Q\n"

    page = read_pdf(banner, f"{scan} 3 Tr {PROSE}")

    assert page.status == "ok"
    assert page.markdown.startswith(f"The fee was 12 pounds.\n\n{FILLER}")


@pytest.mark.parametrize(
    "strike",
    [
        {"drawn": "1 0 0 rg 122 602.5 11 0.7 re f"},
        {
            "annotations": "<< /Subtype /StrikeOut /Rect [122 598 133 608] /C [1 0 0] "
            "/QuadPoints [122 608 133 608 122 598 133 598] >>"
        },
    ],
)
def test_struck_words_are_marked_and_underlined_ones_are_not(read_pdf, strike):
    underline = "72 598.5 m 120 598.5 l S "
    drawn = OLD + underline + strike.get("drawn", "")

    page = read_pdf(drawn, annotations=strike.get("annotations", ""))

    assert page.markdown == "The fee was ~~12~~ pounds."


def test_a_grid_line_through_a_label_strikes_nothing(read_pdf):
    assert "~~" not in read_pdf(f"10 603 m 500 603 l S {OLD}").markdown


def test_fields_and_ticks_stand_in_their_sentences(read_pdf):
    widget = "<< /Type /Annot /Subtype /Widget /F {} /T ({}) /Rect [{}] {} >>".format
    box = "/FT /Btn /V /{0} /AS /{0} /AP << /N << /Yes 9 0 R >> >>".format
    fields = [
        widget(4, "guests", "135 696 165 710", "/FT /Tx /V (84) /DA (/Helv 10 Tf 0 g)"),
        widget(2, "secret", "300 500 400 514", "/FT /Tx /V (99) /DA (/Helv 10 Tf 0 g)"),
        widget(4, "bar", "72 659 82 669", box("Yes")),
        widget(4, "stage", "72 629 82 639", box("Off")),
        "<< /Length 0 /BBox [0 0 9 9] >>\nstream\n\nendstream",
    ]
    listed = "5 0 R 6 0 R 7 0 R 8 0 R"
    form = text_at(72, 700, "We will bring ________ guests.")
    form += text_at(88, 660, "Bar needed") + text_at(88, 630, "Stage needed")

    page = read_pdf(
        form, catalog=f"/AcroForm << /Fields [{listed}] >>", annotations=listed, extra=fields
    )

    assert page.markdown == "We will bring 84 guests.\n\n[x] Bar needed\n\n[ ] Stage needed"


@pytest.mark.parametrize("matrix", ["1 0 0 1 90 660", "0.8 0.6 -0.6 0.8 90 600"])
def test_a_watermark_is_set_aside(read_pdf, matrix):
    mark = f"q 0.8 g {matrix} cm {text_at(0, 0, 'DRAFT', 60)} Q "

    page = read_pdf(row_at(700, "North", "120") + mark + row_at(680, "South", "98"))

    assert page.markdown == "| North | 120 |\n| South | 98 |"
    assert page.blocks[-1].text == "DRAFT"


def in_mapped_font(text):
    return text.replace("Times-Roman", "Mapped")


def scrambled(seed, alphabet=string.ascii_lowercase):
    meant = random.Random(seed).sample(alphabet, 26)
    return [unicode_map(dict(zip(string.ascii_lowercase, meant, strict=True)))]


@pytest.mark.parametrize(
    "font",
    [
        *map(scrambled, range(3)),
        scrambled(0, string.punctuation),
        scrambled(0, [chr(0xE000 + n) for n in range(26)]),
    ],
)
def test_a_font_that_maps_to_nonsense_is_not_read(read_pdf, font):
    page = read_pdf(in_mapped_font(PROSE), extra=font)

    assert (page.status, "maps to nonsense" in page.reason) == ("unreadable", True)


def test_one_such_font_among_others_leaves_a_gap(read_pdf):
    more = column(FILLER, FILLER, FILLER, top=400)

    page = read_pdf(in_mapped_font(PROSE) + more, extra=scrambled(1))

    assert (page.problem, page.blocks[0].kind) == ("gaps", "gap")
    assert all(block.text.startswith(FILLER) for block in page.blocks[1:])


def test_codes_that_no_one_could_pronounce_are_no_nonsense(read_pdf):
    codes = "xkcd-77 QZRT9 bdhkl gpqy MNPRST vwxz acmnrs FGHK-2 !#%&?"

    assert read_pdf(column(codes)).markdown == codes


def test_arabic_drawn_from_the_left_is_read_from_the_right(read_pdf):
    letters = dict(zip("abcdefgh", "السعردين", strict=True))

    page = read_pdf(in_mapped_font(column("eahgf 12.50 edcba")), extra=[unicode_map(letters)])

    assert page.markdown == "السعر 12.50 دينار"


def test_a_scan_with_a_stamp_across_its_middle_is_still_a_scan(read_pdf):
    page = read_pdf(
        PROSE, PICTURE + column(*["Certified as a true copy by the clerk"] * 6, top=400)
    )

    assert (page.status, page.problem) == ("partial", "needs_extra")


def test_a_figure_is_a_gap_on_the_page_with_that_printed_number(read_pdf):
    figure = PROSE + picture_at(72, 300, 400, 300) + text_at(72, 280, "Figure 1: Depths.")
    cover = picture_at(0, 0, 612, 792, "80") + text_at(72, 400, "Harbour guide", 20)
    logo = PROSE + picture_at(500, 720, 60, 60)

    page = read_pdf(cover, figure, logo, catalog="/PageLabels << /Nums [0 << /S /r >>] >>")

    assert (page.status, page.problem) == ("partial", "gaps")
    assert [block.fragment for block in page.blocks if block.kind == "gap"] == ["page=1", "page=2"]
    assert "lead.\n\n[Not read: a picture on page ii]\n\nFigure 1" in page.markdown


def test_ocr_fills_the_gap_of_a_figure(served):
    pixels = Image.open(io.BytesIO(picture("The fee is 135 pounds."))).tobytes().hex()
    figure = f"q 480 0 0 120 72 400 cm BI /W 640 /H 160 /CS /G /BPC 8 /F /AHx ID {pixels}> EI Q\n"

    page = served(pdf(PROSE + figure), "application/pdf", ocr=True)

    assert (page.status, page.blocks[-1].text) == ("ok", "The fee is 135 pounds.")
    assert "may hold mistakes" in page.reason


def test_a_notice_to_use_another_viewer_is_never_ok(read_pdf):
    page = read_pdf(column("Öffnen Sie dieses PDF-Portfolio in Adobe Reader X oder neuer."))

    assert (page.status, page.problem) == ("partial", "unsupported")


def test_attached_files_are_named_as_unread(read_pdf):
    files = "/Names << /EmbeddedFiles << /Names [(a) << /Type /Filespec /F (fees.pdf) >>] >> >>"

    page = read_pdf(PROSE, PROSE, catalog=files)

    assert (page.problem, "fees.pdf" in page.reason) == ("gaps", True)


@pytest.mark.parametrize(
    ("catalog", "footers", "printed"),
    [
        ("/PageLabels << /Nums [0 << /S /r >> 2 << /S /D >>] >>", [""] * 4, "i ii 1 2"),
        ("", ["", "Page 11 of 40", "Page 12 of 40", "Page 13 of 40"], "1 11 12 13"),
        ("", ["2026"] * 4, "1 2 3 4"),
    ],
    ids=["stated", "only printed", "a year"],
)
def test_a_page_is_cited_by_its_printed_number_and_linked_by_its_position(
    read_pdf, catalog, footers, printed
):
    texts = [
        column(f"The {name} is open to all boats.", "Walk along the quay.")
        for name in ("bay", "dock", "lock", "pier")
    ]
    sheets = [text + text_at(300, 40, footer) for text, footer in zip(texts, footers, strict=True)]

    page = read_pdf(*sheets, catalog=catalog)

    anchors = [block.anchor for block in page.blocks if "boats" in block.text]
    assert list(map(place, anchors)) == [f"page {number}" for number in printed.split()]
    assert passage_link(page.url, anchors[2], "The lock") == f"{page.url}#page=3"
