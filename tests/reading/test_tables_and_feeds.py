import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.reading.formats.delimited import read_delimited
from scrapemind.reading.formats.registry import content_type_of

ROWS = [["Name", "Paid", "Owed"], ["Ann, Jr", "", "1,50"], ["bob", "1,50", ""]]
TABLE = "| Name | Paid | Owed |\n| --- | --- | --- |\n| Ann, Jr |  | 1,50 |\n| bob | 1,50 |  |"
ATOM = """<?xml version="1.0" encoding="iso-8859-1"?><!-- By the clerk -->
<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour news</title>
<entry><title type="html">Fees &amp;amp; dues</title><link href="/fees"/>
<updated>2027-01-02T09:00:00Z</updated><summary>A berth is £12</summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
<p>A berth is £12 a night.</p><p style="display:none">It was £9.</p></div></content></entry>
<entry><summary>Boats &lt;5 m go free.</summary></entry></feed>"""


def written(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("label", "path"), [("text/csv", "/a"), ("application/vnd.ms-excel", "/a.CSV")]
)
def test_any_usual_separator_gives_the_same_table(served, separator, label, path):
    assert served(written(ROWS, separator).encode("utf-8-sig"), label, path).markdown == TABLE


def test_tabs_in_a_text_file_keep_empty_cells_in_their_columns(served):
    assert served(written(ROWS, "\t").encode("utf-16"), "text/plain", "/a.txt").markdown == TABLE


def test_titles_notes_and_empty_rows_are_no_part_of_the_table():
    rows = [["Dues, 2027"], [], *ROWS[:2], ["", "", ""], ROWS[2], [], ["Source: the clerk"]]

    assert (
        read_delimited(written(rows, ";")).markdown == f"Dues, 2027\n\n{TABLE}\n\nSource: the clerk"
    )


def test_a_first_row_of_values_is_no_header():
    assert read_delimited("sep=;\nAnn;12\nBob;7\n").markdown == "| Ann | 12 |\n| Bob | 7 |"


def test_a_quotation_mark_that_is_never_closed_is_refused(served):
    page = served('Name,Paid\n"Ann,12\nBob,7\n', "text/csv")

    assert (page.status, "never closed" in page.reason) == ("unreadable", True)


@given(
    st.lists(st.lists(st.text('ab1,;"\n ', max_size=5), min_size=3, max_size=3)),
    st.sampled_from(",;\t"),
)
def test_every_value_stays_in_its_column(rows, separator):
    rows = [ROWS[0], *([f"x{cell}" for cell in row] for row in rows)]

    lines = read_delimited(written(rows, separator)).markdown.replace("| --- | --- | --- |\n", "")

    assert lines == "\n".join(f"| {' | '.join(' '.join(c.split()) for c in row)} |" for row in rows)


@pytest.mark.parametrize("label", ["application/atom+xml", "text/xml", ""])
def test_a_feed_reads_as_its_entries(served, label):
    page = served(ATOM.encode("latin-1"), label)

    assert page.markdown.replace("\\", "") == (
        "# Harbour news\n\n## Fees & dues\n\nUpdated: 2027-01-02T09:00:00Z\n\n"
        "A berth is £12 a night.\n\n## Entry 2\n\nBoats <5 m go free."
    )
    assert page.links == [page.url.replace("/file", "/fees")]


@pytest.mark.parametrize(
    ("media_type", "name"),
    [
        ("application/epub+zip", "office"),
        ("text/csv", "csv"),
        ("text/markdown", "text"),
        ("font/ttf", None),
    ],
)
def test_a_media_type_has_its_name_in_a_scope(media_type, name):
    assert content_type_of(media_type) == name


def test_two_rows_of_header_name_each_column_together():
    table = read_delimited("Berth,2026,,2027,\nName,Day,Week,Day,Week\nNorth,1,5,2,9\n").markdown

    assert table.startswith("| Berth Name | 2026 Day | 2026 Week | 2027 Day | 2027 Week |\n| --- |")
