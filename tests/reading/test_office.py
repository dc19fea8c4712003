import io
import random
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from scrapemind.reading.formats.office import package
from scrapemind.reading.formats.office.cells import shown_time
from tests.support.documents import archive

OPEN_XML = "http://schemas.openxmlformats.org"
LINKS = f"{OPEN_XML}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{LINKS}" '
    f'xmlns:p="{OPEN_XML}/presentationml/2006/main" xmlns:a="{OPEN_XML}/drawingml/2006/main"'
)


@pytest.fixture
def read_office(served):
    return lambda data: served(data, "application/octet-stream")


def relationships(*links):
    listed = (
        f'<Relationship Id="r{n}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links)
    )
    namespace = f"{OPEN_XML}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(listed)}</Relationships>'


def word(body, **parts):
    return archive(
        {
            "_rels/.rels": relationships(("officeDocument", "word/document.xml")),
            "word/_rels/document.xml.rels": relationships(*((n, f"{n}.xml") for n in parts)),
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        }
        | {f"word/{n}.xml": f"<w:{n} {NAMESPACES}>{xml}</w:{n}>" for n, xml in parts.items()}
    )


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book, book.add_worksheet("Fees"))
    return file.getvalue()


def open_document(kind, body, properties):
    names = ("office", "text", "table", "style", "drawing", "presentation")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>"
        f'<style:style style:name="off"><style:text-properties {properties}/></style:style>'
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return archive(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def test_deleted_and_hidden_words_are_not_live_text(read_office):
    styles = (
        '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Aside"><w:basedOn w:val="Note"/></w:style>'
    )
    runs = [
        run("The fee is "),
        "<w:del><w:r><w:delText>12</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('13')}</w:moveFrom>",
        run("14", "<w:vanish/>"),
        run("15", '<w:rStyle w:val="Aside"/>'),
        run("16 ", "<w:strike/>"),
        f"<w:ins>{run('10')}</w:ins>",
        run("3", '<w:vertAlign w:val="superscript"/>'),
        run(" pounds.", '<w:rStyle w:val="Aside"/><w:vanish w:val="0"/>'),
    ]

    page = read_office(word(f"<w:p>{''.join(runs)}</w:p>", styles=styles))

    assert (page.status, page.markdown) == ("ok", "The fee is ~~16~~ 10^3 pounds.")


def test_a_word_table_spreads_merged_cells_and_drops_deleted_rows(read_office):
    def row(first, fare, merge="", change=""):
        cells = f"<w:tc><w:tcPr>{merge}</w:tcPr><w:p>{run(first)}</w:p></w:tc>"
        return f"<w:tr><w:trPr>{change}</w:trPr>{cells}<w:tc><w:p>{run(fare)}</w:p></w:tc></w:tr>"

    rows = row("Route", "Fare") + row("North", "18", '<w:vMerge w:val="restart"/>')
    rows += row("", "9", "<w:vMerge/>") + row("South", "26", change="<w:del/>")

    assert read_office(word(f"<w:tbl>{rows}</w:tbl>")).markdown == (
        "| Route | Fare |\n| --- | --- |\n| North | 18 |\n| North | 9 |"
    )


def test_a_footnote_follows_its_passage_and_a_footer_is_searched(read_office):
    cited = f'<w:p>{run("Dogs go free.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    note = f'<w:footnote w:id="2"><w:p>{run("Not in July.")}</w:p></w:footnote>'
    body, footer = f"{cited}<w:p>{run('Cats pay.')}</w:p>", f"<w:p>{run('Charity 114')}</w:p>"

    page = read_office(word(body, footnotes=note, footer=footer))

    assert page.markdown == "Dogs go free.^1\n\n^1 Not in July.\n\nCats pay."
    assert page.blocks[-1].text == "Charity 114"


def test_hidden_slides_and_shapes_are_left_out(read_office):
    def slide(shown, text):
        shapes = (
            f'<p:sp><p:nvSpPr><p:cNvPr hidden="{hidden}"/><p:nvPr/></p:nvSpPr>'
            f"<p:txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></p:txBody></p:sp>"
            for hidden, words in enumerate([text, "Covered"])
        )
        tree = f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>"
        return f'<p:sld {NAMESPACES} show="{shown}">{tree}</p:sld>'

    order = '<p:sldIdLst><p:sldId r:id="r0"/><p:sldId r:id="r1"/></p:sldIdLst>'
    links = relationships(("slide", "slides/a.xml"), ("slide", "slides/b.xml"))
    deck = {
        "_rels/.rels": relationships(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f"<p:presentation {NAMESPACES}>{order}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": links,
        "ppt/slides/a.xml": slide(0, "The fee was 12."),
        "ppt/slides/b.xml": slide(1, "The fee is 17."),
    }

    assert read_office(archive(deck)).markdown == "# Untitled slide\n\nThe fee is 17."


def test_a_cell_reads_as_it_is_displayed(read_office):
    shown = {
        "17.5%": (0.175, {"num_format": "0.0%"}),
        "£1,234.50": (1234.5, {"num_format": '"£"#,##0.00'}),
        "(5.00)": (-5, {"num_format": 39}),
        "00007": (7, {"num_format": "00000"}),
        "0.3": (0.1 + 0.2, {}),
        "Dec-25": (46000, {"num_format": 17}),
        "2025-12-09": (46000, {"num_format": 14}),
        "Tuesday 9 December 2025": (46000, {"num_format": "dddd d mmmm yyyy"}),
        "6:05 PM": (0.7535, {"num_format": "h:mm AM/PM"}),
        "36:00": (1.5, {"num_format": "[h]:mm"}),
        "01:30.5": (90.5 / 86400, {"num_format": "mm:ss.0"}),
        "~~9%~~": (0.09, {"num_format": 9, "font_strikeout": True}),
        "~~old~~": ("old", {"font_strikeout": True}),
        "": (5, {"num_format": ";;;"}),
    }

    def fill(book, sheet):
        sheet.write_row(0, 0, ["Name", "Value"])
        for n, (value, style) in enumerate(shown.values(), 1):
            sheet.write(n, 0, "Fee")
            sheet.write(n, 1, value, book.add_format(style))

    rows = read_office(workbook(fill)).blocks[-1].text.split("\n")[2:]

    assert rows == [f"| Fee | {text} |" for text in shown]


def test_any_moment_is_shown_as_the_calendar_has_it():
    chance, epoch = random.Random(1), datetime.fromisoformat("1904-01-01")
    for _ in range(500):
        moment = epoch.replace(
            chance.randrange(1905, 2200), *(chance.randint(1, 12) for _ in range(5))
        )
        days = (moment - epoch).total_seconds() / 86400

        assert shown_time(days, "yyyy\\-mm\\-dd hh:mm:ss;@", epoch) == str(moment)


def test_a_workbook_shows_its_visible_tables_with_merged_cells_spread(read_office):
    def fill(book, sheet):
        sheet.merge_range("B1:E1", "Fares for 2027")
        sheet.write_row("B3", ["Route", "Ticket", "Cost", "Fare"])
        sheet.merge_range("B4:B5", "North")
        for n, row in enumerate([("Adult", 11, 18), ("Child", 5, 9), ("Staff", 1, 2)], 3):
            sheet.write_row(n, 2, row)
        sheet.set_row(5, options={"hidden": True})
        sheet.set_column("D:D", options={"hidden": True})
        sheet.write_row("B8", ["Berth", "Keeper", "", "Depth"])
        sheet.write_row("B9", ["Quay", "Ann", "", 4])
        sheet.insert_textbox("G2", "Dogs go free.")
        old = book.add_worksheet("Old")
        old.write("A1", "The fare was 12.")
        old.hide()

    assert [
        block.text for block in read_office(workbook(fill)).blocks if block.kind != "heading"
    ] == [
        "Fares for 2027",
        "| Route | Ticket | Fare |\n| --- | --- | --- |\n"
        "| North | Adult | 18 |\n| North | Child | 9 |",
        "| Berth | Keeper | Depth |\n| --- | --- | --- |\n| Quay | Ann | 4 |",
        "Dogs go free.",
    ]


def test_a_formula_with_no_saved_value_is_a_gap(read_office):
    def fill(_book, sheet):
        sheet.write("A1", "Total")
        sheet.write_formula("B1", "=1+1", value="")

    page = read_office(workbook(fill))

    assert (page.status, page.problem, page.blocks[-1].kind) == ("partial", "gaps", "gap")


def cells(*texts):
    return "".join(
        f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in texts
    )


def slide(style, text):
    box = f"<drawing:text-box><text:p>{text}</text:p></drawing:text-box>"
    frame = f'<drawing:frame presentation:class="title">{box}</drawing:frame>'
    return f'<drawing:page drawing:style-name="{style}">{frame}</drawing:page>'


@pytest.mark.parametrize(
    ("kind", "body", "properties"),
    [
        (
            "text",
            '<text:p><text:span text:style-name="off">Old</text:span>Live</text:p>'
            '<text:section text:display="none"><text:p>Old</text:p></text:section>',
            'text:display="none"',
        ),
        (
            "spreadsheet",
            '<table:table><table:table-column table:visibility="collapse"/><table:table-column/>'
            f"<table:table-row>{cells('Old', 'Live')}</table:table-row>"
            f'<table:table-row table:visibility="filter">{cells("Old", "Old")}</table:table-row>'
            '</table:table><table:table table:name="Old" table:style-name="off">'
            f"<table:table-row>{cells('Old')}</table:table-row></table:table>",
            'table:display="false"',
        ),
        (
            "presentation",
            slide("off", "Old") + slide("on", "Live"),
            'presentation:visibility="hidden"',
        ),
    ],
    ids=["text", "spreadsheet", "presentation"],
)
def test_open_document_files_leave_out_what_they_hide(read_office, kind, body, properties):
    page = read_office(open_document(kind, body, properties))

    assert [block.text for block in page.blocks] == ["Live"]


def test_an_e_book_reads_as_it_is_shown(read_office):
    chapter = (
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><link rel="stylesheet" href="a.css"/>'
        '</head><body><h1>Fees</h1><p hidden="">Old</p><p class="off">Old</p>'
        '<p style="display:none">Old</p><p>Pay&nbsp;<del>12</del> 10<sup>3</sup>.</p>'
        '<ol type="i" start="4"><li>No fires.</li></ol></body></html>'
    )
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container><rootfiles>"
        '<rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": "<package><manifest>"
        '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="a"/></spine></package>',
        "a.css": ".off { display: none }",
        "a.xhtml": chapter,
    }

    page = read_office(archive(book))

    assert (page.title, page.markdown) == ("Fees", "# Fees\n\nPay ~~12~~ 10^3.\n\niv. No fires.")


def test_a_zip_bomb_is_refused_before_it_is_unpacked(read_office):
    bomb = bytearray(word(""))
    size = bomb.rindex(b"PK\1\2") + 24
    bomb[size : size + 4] = ((package.UNPACKED_MEGABYTES + 1) * 10**6).to_bytes(4, "little")

    page = read_office(bytes(bomb))

    assert (page.problem, "unpacks to more than" in page.reason) == ("limit", True)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (word(f"<w:p>{run('Fees')}</w:p>")[:-40], "a damaged file"),
        (word("<w:p>"), "a damaged file"),
        (archive({"notes.txt": "Fees"}), "ScrapeMind reads: HTML, PDF, Word"),
        (rb"{\rtf1 Fees {\v hidden}}", "Save it as .docx"),
    ],
    ids=["cut short", "broken XML", "archive", "RTF"],
)
def test_what_cannot_be_read_says_why(read_office, data, reason):
    page = read_office(data)

    assert (page.problem, reason in page.reason) == ("unsupported", True)


def test_a_merged_name_over_two_columns_joins_their_own(read_office):
    def fill(_book, sheet):
        sheet.merge_range("B1:C1", "Fee")
        sheet.write_column("A1", ["Place", "Berth", "North"])
        sheet.write_column("B2", ["Day", 1])
        sheet.write_column("C2", ["Week", 5])

    assert "| Place Berth | Fee Day | Fee Week |\n| --- |" in read_office(workbook(fill)).markdown


def charted_workbook():
    def fill(book, sheet):
        sheet.write_column("A1", ["Fee", 12, 14])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Fees!A2:A3"})
        sheet.insert_chart("D2", chart)

    return workbook(fill)


def with_parts(data, parts):
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        return archive({name: old.read(name) for name in old.namelist()} | parts)


def charted_open_document(kind, body):
    link = 'xmlns:x="http://www.w3.org/1999/xlink" x:href="./Object 1"'
    frame = f"<drawing:frame><drawing:object {link}/></drawing:frame>"
    data = open_document(kind, body.format(frame), "")
    return with_parts(data, {"Object 1/content.xml": "<office:chart></office:chart>"})


CHARTS = f"{OPEN_XML}/drawingml/2006/chart"
GRAPHIC = (
    f'<a:graphic><a:graphicData uri="{CHARTS}"><c:chart xmlns:c="{CHARTS}" r:id="r0"/>'
    "</a:graphicData></a:graphic>"
)
CHARTED_WORD = word(f"<w:p>{run('Fee')}<w:r><w:drawing>{GRAPHIC}</w:drawing></w:r></w:p>")
CHARTED_SLIDE = f"<p:cSld><p:spTree><p:graphicFrame>{GRAPHIC}</p:graphicFrame></p:spTree></p:cSld>"
CHARTED_DECK = {
    "_rels/.rels": relationships(("officeDocument", "ppt/presentation.xml")),
    "ppt/presentation.xml": f'<p:presentation {NAMESPACES}><p:sldIdLst><p:sldId r:id="r0"/>'
    "</p:sldIdLst></p:presentation>",
    "ppt/_rels/presentation.xml.rels": relationships(("slide", "slides/a.xml")),
    "ppt/slides/a.xml": f"<p:sld {NAMESPACES}>{CHARTED_SLIDE}</p:sld>",
}
FEE_ROW = f"<table:table-row>{cells('Fee')}</table:table-row>"


@pytest.mark.parametrize(
    "data",
    [
        CHARTED_WORD,
        archive(CHARTED_DECK),
        charted_workbook(),
        charted_open_document("text", "<text:p>Fee{}</text:p>"),
        charted_open_document("presentation", "<drawing:page>{}</drawing:page>"),
        charted_open_document(
            "spreadsheet", f"<table:table><table:shapes>{{}}</table:shapes>{FEE_ROW}</table:table>"
        ),
    ],
    ids=["docx", "pptx", "xlsx", "odt", "odp", "ods"],
)
def test_a_chart_leaves_a_gap(read_office, data):
    page = read_office(data)

    assert (page.status, page.problem) == ("partial", "gaps")
    assert [(b.kind, b.text) for b in page.blocks if "chart" in b.text] == [
        ("gap", "[Not read: a chart]")
    ]


def test_a_charts_percentages_read_as_it_shows_them(read_office):
    series = (
        '<cat><strRef><strCache><pt idx="0"><v>East</v></pt></strCache></strRef></cat><val><numRef>'
        '<numCache><formatCode>0.0%</formatCode><pt idx="0"><v>0.195</v></pt></numCache>'
        "</numRef></val>"
    )
    plot = f"<chart><plotArea><barChart><ser>{series}</ser></barChart></plotArea></chart>"
    parts = {
        "ppt/slides/_rels/a.xml.rels": relationships(("chart", "../charts/chart1.xml")),
        "ppt/charts/chart1.xml": f'<chartSpace xmlns="{CHARTS}">{plot}</chartSpace>',
    }

    assert "| East | 19.5% |" in read_office(archive(CHARTED_DECK | parts)).markdown
