from hypothesis import given
from hypothesis import strategies as st

from scrapemind.answering.check import check
from scrapemind.answering.draft import Citation, Draft
from scrapemind.answering.drafters.local.phrasing import ANSWER_CHARS, word
from scrapemind.answering.evidence import key_span
from scrapemind.chunking.statements import statements
from tests.support.chunks import chunks_of


def worded(markdown, holding, question="What is it?", key=""):
    """The answer around the statement that holds some words. It must pass the check."""
    chunks = chunks_of(markdown)
    best = next(s for chunk in chunks for s in statements(chunk) if holding in s.text)
    wording = word(best, question, key, {})
    cited = [Citation(0, s.text, s.start) for s in (wording.quoted, wording.lead) if s]
    assert check(Draft("answer", wording.text, cited), [best.chunk], question).fault == ""
    return wording.text


def test_a_sentence_comes_with_its_headings():
    page = "# Prices\n\n## CV\n\n### Premium\n\nThe whole package costs £149, paid once in advance."
    assert worded(page, "149") == (
        "Prices › CV › Premium: The whole package costs £149, paid once in advance."
    )


def test_a_cell_comes_with_its_row_and_columns():
    page = "# Fares\n\n| Route | Single | Return |\n| --- | --- | --- |\n| Isle | £4 | £7 |"
    assert worded(page, "Isle") == "Fares — Route: Isle; Single: £4; Return: £7"


def test_a_wide_row_keeps_its_name_and_the_cell_asked_for():
    names = ["Model", *(f"Measure {letter}" for letter in "abcdefghijklmnopqrstuv"), "Range"]
    cells = ["Kestrel", *(f"{n} units" for n in range(22)), "480 km"]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * 24, cells))
    text = worded(table, "Kestrel", "What is the range of the Kestrel?", "480 km")
    assert text.startswith("Model: Kestrel") and text.endswith("Range: 480 km")
    assert len(text) <= ANSWER_CHARS


def test_an_exception_in_the_next_sentence_is_kept():
    page = (
        "We are open on every day of the week, all the year round, from nine until five o'clock. "
        "Anything that you buy from us can be returned within 30 days of delivery. "
        "This does not apply to sale items. Our vans are all painted in a dark shade of green."
    )
    assert worded(page, "30 days") == (
        "Anything that you buy from us can be returned within 30 days of delivery. "
        "This does not apply to sale items."
    )


def test_a_list_comes_with_the_line_that_introduces_it():
    page = "We cannot take these:\n\n- rubble\n\n- paint\n\n- tyres"
    assert worded(page, "paint") == "We cannot take these: rubble; paint; tyres"


def test_a_question_on_the_page_brings_its_answer():
    page = "# Pool\n\n## Is the pool heated?\n\nIt is kept at 29 degrees."
    assert worded(page, "heated") == "Pool: Is the pool heated? It is kept at 29 degrees."


@given(st.integers(0, 40), st.integers(0, 40))
def test_a_long_sentence_is_cut_around_its_key(before, after):
    page = (
        f"# Terms\n\nThe tenant {'shall further ' * before}pay £412.50 {'and also ' * after}rent."
    )
    text = worded(page, "412.50", "How much is the rent?", "£412.50")
    assert "£412.50" in text and len(text) <= ANSWER_CHARS


def test_a_key_is_found_whole_however_the_model_spelt_it():
    def marked(text, key):
        return [text[start:end] for start, end in key_span(text, key)]

    assert marked("From 1,500 to 500 seats", "500") == ["500"]
    assert key_span("From 1,500 to 500 seats", "500") == [(14, 17)]
    assert marked("Pay $4.88 million now", "4.88 million") == ["$4.88 million"]
    assert marked("Raises JSONDecodeError.", "JSONDecodeEr") == ["JSONDecodeError"]
    assert marked("Use {a: 1}", "a: 1") == ["a: 1"]
    assert marked("It is 25.5 kg", "25") == []
