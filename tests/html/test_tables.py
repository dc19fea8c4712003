import pytest

from tests.support.html import PROSE, blocks, texts


def rows(html):
    [table] = blocks(html)
    assert table.kind == "table"
    return table.text.split("\n")


def test_merged_cells_are_spread_and_header_rows_joined():
    html = """<table><caption>Sailings</caption>
        <tr><th rowspan=2>Route<th colspan=2>Winter<tr><th>First<th>Last
        <tr><td rowspan=0>Isle<td>07:15<td>19:45<tr><td colspan=99>None</table>"""
    assert rows(html) == [
        "| Route | Winter First | Winter Last |",
        "| --- | --- | --- |",
        "| Isle | 07:15 | 19:45 |",
        "| Isle | None | None |",
    ]
    assert blocks(html)[0].caption == "Sailings"
    assert 'rowspan="2"' in blocks(html)[0].html


@pytest.mark.parametrize("key", ["<th>{}", "<td>{}", "<td><b>{}</b>"])
def test_keys_and_values_have_no_header(key):
    html = f"<table><tr>{key.format('Colour')}<td>Red<tr>{key.format('Mass')}<td>2 kg</table>"
    assert rows(html) == ["| Colour | Red |", "| Mass | 2 kg |"]
    assert blocks(html)[0].linked.startswith("|  |  |\n| --- | --- |\n")


def test_an_unmarked_header_is_recognised():
    html = "<table><tr><td>Plan<td>Seats<td>Price<tr><td>Solo<td>1<td>£9</table>"
    assert rows(html)[1] == "| --- | --- | --- |"


def test_empty_cells_icons_and_bars_keep_their_columns():
    html = """<table><tr><th><th>A<th>B<th>C
        <tr><td>a | b<td><td><i class="fa fa-check"></i><td><svg><title>Soon</title></svg>
        <tr><td><ul><li>x<li>y</ul><td><span class=material-icons>close</span></table>"""
    assert rows(html)[2:] == ["| a \\| b |  | Yes | Soon |", "| x; y | No |  |  |"]


def test_an_aria_table_is_a_table():
    html = """<div role=table><div role=rowgroup><div role=row>
        <span role=columnheader>Plan</span><span role=columnheader>Price</span></div></div>
        <div role=row><span role=cell>Solo</span><div><span role=cell>£9</span></div></div></div>"""
    assert rows(html) == ["| Plan | Price |", "| --- | --- |", "| Solo | £9 |"]


def test_a_layout_table_is_prose_and_the_table_inside_it_is_kept():
    inner = "<table><tr><th>A<th>B<tr><td>1<td>2</table>"
    html = f"<table><tr><td>Top<td><tr><td>Side<td><h2>Office</h2>{PROSE}{inner}</table>"
    kinds = [block.kind for block in blocks(html)]
    assert kinds == ["paragraph", "paragraph", "heading", "paragraph", "table"]
    assert texts(html)[-1].endswith("| 1 | 2 |")


def test_an_invisible_cell_keeps_its_column():
    html = "<table><tr><th>A<th>B<th>C<tr><td>1<td style='visibility:hidden'>2<td>3</table>"
    assert texts(html)[0].endswith("| 1 |  | 3 |")


def test_an_amount_in_accounts_is_one_cell():
    html = (
        "<table><tr><td>Sales<td>$<td>1,200<td><td>$<td>(900<td>)"
        "<tr><td>Costs<td colspan=2>300<td><td colspan=2>20<td></table>"
    )
    assert texts(html) == ["| Sales | $1,200 | $(900) |\n| Costs | 300 | 20 |"]


@pytest.mark.parametrize(
    ("cell", "word"),
    [
        ("<input type=checkbox disabled checked>", "Yes"),
        ("<input type=checkbox disabled>", "No"),
        ("<i class='bi bi-check2'></i>", "Yes"),
        ("<span class=icon-cross-red></span>", "No"),
    ],
)
def test_a_ticked_box_or_a_coloured_icon_answers(cell, word):
    html = f"<table><tr><th>Plan<th>SSO<tr><td>Pro<td>{cell}</table>"
    assert texts(html)[0].endswith(f"| Pro | {word} |")
