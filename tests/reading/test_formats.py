import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.reading import limits, read
from scrapemind.reading.formats.captions import read_captions
from scrapemind.reading.formats.data import read_json
from scrapemind.reading.formats.text import read_text
from tests.support.server import Reply, article

NOTES = """\
Harbour rules
=============

Boats longer than twelve metres must ask the harbour master for a berth by
12. May at the latest, and pay a deposit of 40 pounds to the well-
known clerk.

* Keep the steps clear of ropes, crates, nets and anything else that might
  trip a passer-by.
* No fires.

Berth    Fee
North    120
"""
VTT = """\
WEBVTT

NOTE The fee used to be 9 pounds.

intro
00:05.000 --> 00:07.000 align:start
<v Ann>The fee is</v>

00:07.000 --> 00:09.000
<b>12</b> pounds &amp; rising.

01:15.500 --> 01:17.000
Dogs go free.
"""
SRT = """\
1
00:00:05,000 --> 00:00:07,000
Ann: The fee is

2
00:00:07,000 --> 00:00:09,000
{\\an8}<i>12</i> pounds & rising.
3
00:01:15,500 --> 00:01:17,000
Dogs go free.
"""


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize(
    "saved",
    [
        NOTES.encode(),
        NOTES.encode("utf-16"),
        NOTES.replace("40", "\x1b[1;32m40\x1b[0m").encode(),
        NOTES.replace("\n", " \r\n").encode("utf-8-sig"),
    ],
)
def test_plain_text_is_unwrapped_but_columns_keep_their_lines(tmp_path, saved):
    (tmp_path / "notes.txt").write_bytes(saved)

    page = read("notes.txt")

    assert page.title == "Harbour rules"
    assert texts(page)[1:] == [
        "Boats longer than twelve metres must ask the harbour master for a berth by 12. May at the "
        "latest, and pay a deposit of 40 pounds to the well-known clerk.",
        "- Keep the steps clear of ropes, crates, nets and anything else that might trip a "
        "passer-by.",
        "- No fires.",
        "Berth Fee\nNorth 120",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_keeps_its_structure(served, newline):
    source = (
        "---\ntitle: Our fees\n---\n# Fees\n\nSee **the** [list](list.md).\n\n"
        "| Berth | Fee |\n|--|--|\n| North | ~~150~~ 120 |\n\n```py\n# not a heading\n```\n"
    )

    page = served(source.replace("\n", newline), "text/plain", "/docs/fees.md")

    assert page.title == "Our fees"
    assert texts(page)[:4] == [
        "Fees",
        "See the list.",
        "| Berth | Fee |\n| --- | --- |\n| North | ~~150~~ 120 |",
        "```py\n# not a heading\n```",
    ]
    assert page.links == [page.url.replace("fees", "list")]


def test_json_values_stay_with_their_names_and_records(served):
    source = """{"berths": [{"name": "North", "fee": {"day": 1.50}, "tags": ["deep", "lit"]},
        {"name": "South", "fee": null}], "open": true, "id": 12345678901234567890}"""

    assert texts(served(source, "application/vnd.api+json")) == [
        "open: true",
        "id: 12345678901234567890",
        "berths",
        "name: North · fee.day: 1.50 · tags: deep, lit",
        "name: South · fee: null",
    ]


@pytest.mark.parametrize("depth", [150, 100_000])
def test_json_nested_too_deep_is_refused(served, depth):
    assert served("[" * depth + "]" * depth, "application/json").problem == "limit"


@pytest.mark.parametrize(("piece", "label"), [("a\n", "text/plain"), ("1,", "application/json")])
def test_millions_of_tiny_pieces_are_refused(served, piece, label):
    assert served("[" + piece * (limits.LINES + 1), label).problem == "limit"


@pytest.mark.parametrize("source", [VTT, SRT, "\ufeff" + SRT.replace("\n", "\r\n")])
def test_captions_become_sentences_with_their_time(served, source):
    page = served(source, "application/octet-stream")

    assert [(block.anchor, block.text) for block in page.blocks] == [
        ("t=5", "Ann: The fee is 12 pounds & rising."),
        ("t=75", "Dogs go free."),
    ]


def test_rolling_captions_say_each_line_once():
    rolling = "WEBVTT\n\n00:01.0 --> 00:02.0\nthe fee\n\n00:02.0 --> 00:03.0\nthe fee\nis 12\n"

    assert texts(read_captions(rolling)) == ["the fee is 12"]


@pytest.mark.parametrize(
    ("body", "label", "problem"),
    [
        (b"PK\3\4" + bytes(99), "application/zip", "unsupported"),
        (b"PK\3\4" + bytes(99), "text/html", "unsupported"),
        (b"\x89PNG\r\n", "text/html", "needs_extra"),
        (b"ID3\3", "audio/mpeg", "needs_extra"),
        (b" \n", "text/plain", "empty"),
        (b"", "text/html", "empty"),
    ],
)
def test_what_has_no_text_is_unreadable(served, body, label, problem):
    page = served(body, label)

    assert (page.status, page.problem) == ("unreadable", problem)


@pytest.mark.parametrize("label", ["", "application/octet-stream", "application/pdf"])
def test_mislabelled_html_is_read_as_html(served, label):
    assert served(article("Fees", "<p>The fee is 12 pounds.</p>"), label).title == "Fees"


def test_cut_text_loses_its_broken_line(server):
    reply = Reply("Fee: 12\nDeposit: 210", headers={"Content-Type": "text/plain"}, cut_at=19)

    page = read(server.add("/", reply))

    assert (page.status, page.markdown) == ("partial", "Fee: 12")


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("", "The ferry leaves from the north quay and takes an hour.", "en"),
        ("de", "The ferry leaves from the north quay and takes an hour to reach the isle.", "en"),
        ("en", "Die Fähre legt am Nordkai ab und braucht eine Stunde bis zu der Insel.", "de"),
        ("", "フェリーは北の埠頭から出発し、島まで一時間かかります。", "ja"),
        ("en", "Паром отходит от северного причала и идёт до острова один час.", "ru"),
        ("fr", "Le bac part du quai nord et met une heure pour atteindre l'île.", "fr"),
        ("en", "Lenovo ThinkPad X1 Carbon 16 GB, Dell Latitude 7440 32 GB", "en"),
    ],
)
def test_the_text_outranks_the_declared_language(served, declared, text, language):
    assert served(article("1", f"<p>{text}</p>", declared), "text/html").language == language


@given(st.text("ab1 .\t\n\r\u200b", max_size=300))
def test_plain_text_loses_no_visible_character(text):
    blocks = texts(read_text(text))

    assert all(blocks)
    assert re.findall(r"[ab1.]", "".join(blocks)) == re.findall(r"[ab1.]", text)


@given(st.lists(st.sampled_from([*VTT.split("\n"), *SRT.split("\n"), "<", "9:9 --> 1:1"])))
def test_jumbled_captions_give_only_timed_text(lines):
    for block in read_captions("\n".join(lines)).blocks:
        assert block.text
        assert block.anchor.startswith("t=")
        assert "-->" not in block.text


@given(
    st.recursive(
        st.integers(), lambda inner: st.lists(inner) | st.dictionaries(st.text("ab "), inner)
    )
)
def test_json_loses_no_number(value):
    source = json.dumps(value)
    shown = " ".join(texts(read_json(source)))

    assert all(number in shown for number in re.findall(r"-?\d+", source))
