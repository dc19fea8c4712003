from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from scrapemind.chunking.chunks import CHUNK_CHARS, OVERLAP_CHARS, split
from scrapemind.page import Block
from tests.support.chunks import chunks_of, page_of


def prose(count, topic="ferry"):
    return " ".join(
        f"The {topic} number {n} leaves from pier {n + 7} at noon." for n in range(count)
    )


def own_text(chunk):
    return " ".join(chunk.slice(part) for part in chunk.parts if not part.repeated)


def test_a_section_that_fits_in_a_chunk_is_not_split():
    first, second = chunks_of(
        f"# Port\n\n## Ferries\n\n{prose(25)}\n\n## Buses\n\n{prose(25, 'bus')}"
    )
    assert "bus number" not in first.text
    assert second.text.startswith("# Port\n\n## Buses\n\nThe bus number 0")
    assert second.heading_path == ["Port", "Buses"]


def test_a_long_section_overlaps_and_repeats_its_headings():
    first, second, *_ = chunks_of(f"# Port\n\n## Ferries\n\n{prose(120)}")
    *headings, overlap = [second.slice(part) for part in second.parts if part.repeated]
    assert headings == ["Port", "Ferries"]
    assert first.text.endswith(overlap) and overlap.startswith("The ferry")
    assert 100 < len(overlap) <= OVERLAP_CHARS


def test_a_table_split_across_chunks_repeats_its_header():
    rows = "\n".join(f"| Route {n} | {n}.50 | {n + 1}.75 |" for n in range(300))
    chunks = chunks_of(f"# Fares\n\n| Route | Single | Return |\n| --- | --- | --- |\n{rows}")
    assert len(chunks) > 3
    for chunk in chunks:
        labels = chunk.context(chunk.parts[-1].start)
        assert [chunk.slice(label) for label in labels] == ["Fares", "| Route | Single | Return |"]


def test_rows_name_their_own_columns_when_the_header_is_too_wide_to_repeat():
    names = [f"Column with a long name {n}" for n in range(40)]
    values = [str(1000 + n) for n in range(40)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * 40, values))
    assert "Column with a long name 39: 1039" in chunks_of(table)[-1].text


def test_ids_do_not_collide_on_repeats_or_across_pages():
    markdown = "\n\n".join([f"## Terms\n\n{prose(30)}"] * 4)
    chunks = chunks_of(markdown) + chunks_of(markdown, "https://example.org/other")
    assert (
        len({chunk.text for chunk in chunks}) < len({chunk.id for chunk in chunks}) == len(chunks)
    )


def test_changing_one_paragraph_keeps_the_other_ids():
    markdown = "\n\n".join(f"## Part {n}\n\n{prose(12, f'line{n}')}" for n in range(40))
    before = {chunk.id for chunk in chunks_of(markdown)}
    after = {
        chunk.id for chunk in chunks_of(markdown.replace("line20 number 3", "line20 number 33"))
    }
    assert len(after - before) == 1


def test_side_boxes_and_footers_do_not_take_over_headings():
    page = page_of("# Lamp")
    page.blocks += [
        Block("heading", "Specifications", level=2),
        Block("paragraph", "It weighs 2 kg."),
        Block("heading", "Newsletter", level=2, main=False),
        Block("paragraph", "Sign up today.", main=False),
        Block("paragraph", "It is 40 cm tall."),
        Block("paragraph", "Call 555 0100.", main=False),
    ]
    [chunk] = split(page)
    assert chunk.path_at(chunk.text.index("It is 40")) == ["Lamp", "Specifications"]
    assert chunk.path_at(chunk.text.index("Call")) == []


texts = st.builds(
    lambda word, count, glue: glue.join([word] * count),
    st.text("abcé語9", min_size=1, max_size=9),
    st.sampled_from([1, 3, 40, 700]),
    st.sampled_from([" ", ". ", ""]),
)
levels = st.integers(1, 6)
blocks = st.one_of(
    st.builds(Block, st.sampled_from(["heading", "term"]), texts, level=levels, main=st.booleans()),
    st.builds(Block, st.sampled_from(["paragraph", "record"]), texts, within=st.integers(0, 3)),
    st.builds(Block, st.just("item"), texts.map("- {}".format), level=levels),
    st.builds(Block, st.just("code"), texts.map("```\n{}\n```".format)),
    st.builds(
        lambda header, row, rows: Block("table", f"| {header} |\n| --- |" + f"\n| {row} |" * rows),
        *(texts, texts, st.integers(1, 8)),
    ),
)


@settings(max_examples=150)
@given(st.lists(blocks, min_size=1, max_size=14))
def test_chunks_stay_within_their_size_and_lose_nothing(some):
    page = page_of("# Title")
    page.blocks = some
    chunks = split(page)
    assert all(len(chunk.text) <= CHUNK_CHARS for chunk in chunks)
    searched = "".join(chunk.slice(passage) for chunk in chunks for passage in chunk.passages())
    letters = Counter(filter(str.isalnum, "".join(block.text for block in some)))
    assert not letters - Counter("".join(map(own_text, chunks)))
    assert not letters - Counter(searched)
