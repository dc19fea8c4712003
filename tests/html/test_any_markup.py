import html
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.html import blocks, read

TAGS = """p div span a b i code pre del sup sub br img svg math mfrac ul ol li dl dt dd table tr td
th thead caption h1 h3 details summary button select option nav main footer template x-y"""
ATTRIBUTES = """href=/x href=#y id=y class=card class=old-price class=sr-only colspan=2 rowspan=0
alt=Lamp role=row role=cell role=table role=heading role=tabpanel aria-expanded=false start=-1"""
WORDS = [*"*_`[]<>#-+|\\~!&=:.$ \n", "1.", "19", "Word", "Label:", "\x1b", "\u200b", "```", "&amp;"]
text = st.lists(st.sampled_from(WORDS), max_size=6).map("".join).map(html.escape)
tag = st.sampled_from(TAGS.split())
attribute = st.just("") | st.sampled_from(ATTRIBUTES.split())
markup = st.lists(
    text | st.builds("<{} {}>".format, tag, attribute) | tag.map("</{}>".format),
    max_size=40,
).map("".join)


@settings(max_examples=200)
@given(markup)
def test_blocks_keep_their_contract(source):
    level = terms = 0
    for block in read(source).document.blocks:
        assert block.text.strip()
        assert {c for c in block.markdown if unicodedata.category(c) in ("Cc", "Cs")} <= {
            "\n",
            "\t",
        }
        assert block.within <= terms
        terms = block.level if block.kind == "term" else block.within
        if block.kind == "heading":
            assert 1 <= block.level <= level + 1
            level = block.level
        if block.kind in ("heading", "record", "term"):
            assert "\n" not in block.text
        if block.kind == "table":
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in block.text.split("\n")}) == 1


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(["span", "br", "a href=/x"]), text), max_size=4))
def test_a_paragraph_is_never_mistaken_for_structure(pieces):
    source = "".join(
        f"<{tag}>{words}</{tag.split()[0]}>".replace("</br>", "") for tag, words in pieces
    )
    for block in blocks(f"<p>{source}</p>"):
        rendered = MarkdownIt().enable(["table", "strikethrough"]).render(block.markdown)
        shown = html.unescape(re.sub(r"</?(?:p|a|br)\b[^>]*>", "", rendered))
        assert shown.split() == block.text.split()
