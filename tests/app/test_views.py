"""What is drawn for a result, checked without a browser."""

import ast
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from scrapemind import ui
from scrapemind.answering.evidence import shown
from scrapemind.chunking.chunks import split
from scrapemind.page import Block
from scrapemind.presentation.answers import OUTCOMES, as_text
from scrapemind.progress import Step
from scrapemind.results import Answer, Quote, Source
from scrapemind.settings import Settings
from scrapemind.ui.parts.models import where_text_goes
from scrapemind.ui.views import answer, pages
from scrapemind.ui.views.evidence import evidence
from scrapemind.ui.views.markup import direction, link, tag, when
from scrapemind.ui.views.progress import progress
from tests.support.chunks import page_of

FARES = "| Plan | | Price |\n| --- | --- | --- |\n| a \\| b | | 5 |\n| 5 | 5 | 7 |"


def page(*blocks):
    made = page_of("x")
    made.blocks = list(blocks)
    return made


def chunks(*blocks):
    return shown(SimpleNamespace(chunks=split(page(*blocks)), score_of=lambda _: 1))


def quote(chunk, text, **more):
    return Quote(text=text, chunk=0, start=chunk.text.index(text), url=chunk.url, **more)


def texts(html, selector):
    return [node.text() for node in LexborHTMLParser(html).css(selector)]


words = st.lists(
    st.sampled_from(["<b>", "&amp;", '"', "</p>", "$5", "![a](b)", "é", "日本", "word", "x" * 90]),
    min_size=1,
    max_size=25,
).map(" ".join)


@given(st.lists(words, min_size=1, max_size=4), st.data())
def test_exactly_the_quoted_characters_are_marked(paragraphs, data):
    chunk = chunks(*(Block("paragraph", text) for text in paragraphs))[0]
    start, key, end = sorted(data.draw(st.tuples(*[st.integers(0, len(chunk.text))] * 3)))
    cited = Quote(
        text=chunk.text[start:end], chunk=0, start=start, url="", marks=[(0, key - start)]
    )
    html = evidence([chunk], [cited])
    assert "\n\n".join(texts(html, ".sm-prose p")) == chunk.text
    assert "".join(texts(html, "mark")) == cited.text.replace("\n", "")
    assert "".join(texts(html, "b")) == chunk.text[start:key].replace("\n", "")
    assert texts(html, ".folded mark") == []


@given(words)
def test_text_and_attributes_stay_what_they_were(text):
    node = LexborHTMLParser(tag("p", text, [text], title=text)).css_first("p")
    assert (node.text(), node.attributes) == (text * 2, {"title": text})


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes.html", "data:text/html,x"])
def test_only_web_addresses_become_links(url):
    assert "href" not in link(url, "words")


def test_a_quoted_cell_is_shown_in_its_row_under_its_own_header():
    other = Block("table", "| Other |\n| --- |\n| row |")
    (chunk,) = chunks(other, Block("table", FARES))
    cell = Quote(text="5", chunk=0, start=chunk.text.index("5 | 7"), url="")
    html = answer.card(
        Answer(status="answered", question="?", answer="5", quotes=[cell], chunks=[chunk])
    )
    assert texts(html, "th") == ["Plan", "", "Price"]
    assert texts(html, "td") == ["5", "5", "7"]
    assert texts(html, "td:nth-child(2) mark") == texts(html, "mark") == ["5"]
    assert texts(evidence([chunk]), "table:first-child td")[1:4] == ["a | b", "", "5"]


def test_a_row_that_was_cut_for_length_keeps_its_columns():
    long = "Many words, " * 70 + "end"
    (chunk,) = chunks(Block("table", f"| A | B | C |\n| --- | --- | --- |\n| 1 | {long} | 3 |"))
    assert [" ".join(cell.split()) for cell in texts(evidence([chunk]), "td")] == ["1", long, "3"]


def test_code_and_lists_keep_their_shape():
    blocks = [
        Block("code", "```py\nif a:\n    b < c\n```"),
        Block("item", "4. Fourth", level=1),
        Block("item", "- Inner", level=2),
    ]
    for html in (evidence(chunks(*blocks)), pages.content(page(*blocks))):
        assert texts(html, "pre code") == ["if a:\n    b < c"]
        assert texts(html, ".item.level-1") == ["4. Fourth"]
        assert texts(html, ".item.level-2") == ["• Inner"]


def test_a_chunk_is_folded_to_its_quotes_section_and_keeps_its_table_header():
    rows = "\n".join(f"| Row {n} | {n} |" for n in range(60))
    table = Block("table", f"| Name | N |\n| --- | --- |\n{rows}")
    (chunk,) = chunks(table, Block("heading", "Next", level=1), Block("paragraph", "Unrelated."))
    html = evidence([chunk], [quote(chunk, "| Row 59 | 59 |")])
    folded = texts(html, ".folded")
    assert {"Row 00", "Next", "Unrelated."} <= set(folded)
    assert not {"NameN", "Row 5858", "Row 5959"} & set(folded)


def test_the_outcomes_differ_in_words():
    cards = [answer.card(Answer(status=status, question="?")) for status in OUTCOMES]
    assert len({texts(card, ".sm-verdict")[0] for card in cards}) == 4


def test_an_old_copy_and_a_pdf_page_are_named_on_screen_and_in_the_copied_text():
    (chunk,) = chunks(Block("paragraph", "It costs £5."))
    then = datetime(2020, 6, 15, 12, tzinfo=UTC)
    source = Source(
        url=chunk.url, status="ok", problem="timeout", reason="Slow.", fetched_at=then, stale=True
    )
    result = Answer(
        status="answered",
        question="Cost?",
        answer="£5",
        quotes=[quote(chunk, "It costs £5.", place="page 3")],
        chunks=[chunk],
        sources=[source],
    )
    on_screen = " ".join(texts(answer.card(result), "figure, .sm-source"))
    for text in (on_screen, as_text(result, when)):
        assert all(part in text for part in ("last good copy", "Jun 2020", "Slow.", "page 3"))


def test_a_long_page_is_cut_and_says_so():
    html = pages.content(page(*[Block("paragraph", "x" * 1000)] * 150))
    assert len(texts(html, ".paragraph")) == 100
    assert "50 more blocks" in texts(html, ".sm-note")[0]


@pytest.mark.parametrize(
    ("step", "said", "percent"),
    [
        (Step("download", "Downloading m", 30e6, 120e6), "Downloading · m · 30 of 120 MB", "25"),
        (Step("render", "https://a.example/"), "Rendering in a browser · a.example", None),
        (Step("embed", "Batch 2 of 4", 25, 100), "Indexing · Batch 2 of 4", "25"),
        (Step("wait", "The quota is spent", 10, 40), "Waiting · The quota is spent · 30 s", "25"),
        (Step("crawl", "", 0, 0), "Crawling", None),
    ],
)
def test_a_step_is_told_in_words_and_as_a_bar(step, said, percent):
    html = LexborHTMLParser(progress(step, ""))
    assert html.css_first("p").text() == said
    assert html.css_first(".sm-bar").attributes.get("aria-valuenow") == percent


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"model": "auto"}, "stays on this machine"),
        ({"model": "local", "gemini_key": "k"}, "stays on this machine"),
        ({"model": "auto", "gemini_key": "k"}, "Private pages are answered here"),
        ({"model": "local", "embedder": "gemini"}, "leaves this machine"),
        ({"model": "ollama:tiny"}, "go to ollama:tiny"),
    ],
)
def test_the_sidebar_says_where_page_text_goes(settings, said):
    assert said in where_text_goes(Settings(**settings), shared=False)


def test_no_streamlit_call_that_renders_markdown_is_used():
    markdown = (
        "markdown write caption error warning info success toast title header subheader table"
    )
    for path in Path(ui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "st":
                assert node.attr not in markdown.split(), path


@pytest.mark.parametrize(
    ("text", "around", "expected"),
    [
        ("iPhone هو الهاتف الجديد", "", "rtl"),
        ("The word سلام means peace", "", "ltr"),
        ("USB C كابل", "نبيع في متجرنا الكبير", "rtl"),
        ("Plain English", "نبيع في متجرنا الكبير", "ltr"),
        ("12.50", "", "auto"),
    ],
)
def test_direction_goes_by_most_of_the_words(text, around, expected):
    assert direction(text, around) == expected


def test_a_yes_and_a_value_in_code_look_like_what_they_are():
    (chunk,) = chunks(Block("paragraph", "It is £5."), Block("code", "```\nls -l\n```"))

    def card(text, **more):
        quotes = [quote(chunk, text)]
        return answer.card(
            Answer(
                status="answered", question="?", answer=text, quotes=quotes, chunks=[chunk], **more
            )
        )

    assert texts(card("ls -l", value="ls -l"), ".sm-value.code") == ["ls -l"]
    assert texts(card("It is £5.", value="£5"), ".sm-value:not(.code)") == ["£5"]
    assert texts(card("It is £5.", yes_no="yes"), ".sm-value") == ["Yes"]
