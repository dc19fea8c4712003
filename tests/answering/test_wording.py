from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.answering.drafters.local.completing import completed
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.sections import named_section
from scrapemind.answering.wording.excerpts import MAX_CHARS, larger_excerpts, statement_excerpt
from scrapemind.answering.wording.values import value_of
from scrapemind.answering.wording.writing import SHORT_CHARS, write
from scrapemind.chunking.chunks import split
from scrapemind.chunking.statements import Statement, statements
from scrapemind.chunking.structure import PageStructure
from scrapemind.text.keywords import keywords
from scrapemind.text.tokens import key_span
from tests.support.chunks import chunks_of, page_of, pages_of
from tests.support.html import blocks


def holding(markdown, words):
    chunks = chunks_of(markdown)
    found = (s for chunk in chunks for s in statements(chunk) if not s.part.repeated)
    return next(one for one in found if words in one.text), PageStructure(chunks)


def worded(markdown, words, question="What is it?", key=""):
    return write(statement_excerpt(*holding(markdown, words)), question, key)


def block(markdown, words):
    found = larger_excerpts(*holding(markdown, words))
    return write(next(one for one in found if one.kind == "block"), "")


def test_a_sentence_comes_with_its_headings():
    page = "# Prices\n\n## CV\n\n### Premium\n\nThe whole package costs £149, paid once in advance."
    assert worded(page, "149") == (
        "Prices › CV › Premium: The whole package costs £149, paid once in advance."
    )


def test_a_short_fact_comes_without_its_neighbours():
    page = "The Solo plan costs £10. The Team plan costs £40.\n\n- Solo: £10\n\n- Team: £45"
    assert worded(page, "£40") == "The Team plan costs £40."
    assert worded(page, "£45") == "Team: £45"


def test_a_cell_comes_with_its_row_and_columns():
    page = "# Fares\n\n| Route | Single | Return |\n| --- | --- | --- |\n| Isle | £4 | £7 |"
    assert worded(page, "Isle") == "Fares — Route: Isle; Single: £4; Return: £7"


def test_a_wide_row_keeps_its_name_and_the_cell_asked_for():
    names = ["Model", *(f"Measure {letter}" for letter in "abcdefghijklmnopqrstuv"), "Range"]
    cells = ["Kestrel", *(f"{n} units" for n in range(22)), "480 km"]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * 24, cells))
    text = worded(table, "Kestrel", "What is the range of the Kestrel?", "480 km")
    assert text.startswith("Model: Kestrel") and text.endswith("Range: 480 km")
    assert len(text) <= SHORT_CHARS


def test_exceptions_are_kept_even_a_sentence_later():
    page = (
        "We are open on every day of the week. Goods can be returned within 30 days. "
        "This does not apply to sale items. Our vans are green. However, opened goods are kept."
    )
    assert worded(page, "30 days") == (
        "Goods can be returned within 30 days. This does not apply to sale items. "
        "… However, opened goods are kept."
    )


def test_a_question_on_the_page_brings_its_answer():
    page = "# Pool\n\n## Is the pool heated?\n\nIt is kept at 29 degrees."
    assert worded(page, "heated") == "Pool › Is the pool heated? It is kept at 29 degrees."


def test_a_list_comes_with_the_line_that_introduces_it():
    page = (
        "We cannot take these:\n\n- rubble\n\n- paint\n\n>- gloss\n\n- tyres\n\nWe close at five."
    )
    whole = "We cannot take these:\n- rubble\n- paint\n  - gloss\n- tyres"
    assert block(page, "rubble") == worded(page, "cannot") == whole
    assert worded(page, "rubble") == "We cannot take these: rubble"


@pytest.mark.parametrize(
    "entries",
    ["• boots\n\n• a hat\n\n• a map", "Boots\n\nA hat\n\nA map", "- boots\n- a hat\n- a map"],
)
def test_a_list_that_is_only_typed_as_one_is_whole_too(entries):
    gap = "\n\n" if "\n\n" in entries else "\n"
    text = worded(f"You will need to bring these:{gap}{entries}", "bring")
    assert text == "You will need to bring these:\n" + entries.replace("\n\n", "\n")


def test_steps_go_on_past_the_code_between_them():
    steps = "1. Make a key.\n\n```\nkeygen\n```\n\n2. Sign it.\n\nThis takes long.\n\n3. Copy it."
    page = f"{steps}\n\n```\ncp key /etc\n```\n\nUnrelated words.\n\n1. Another list."
    assert block(page, "Sign it") == steps.replace("\n\n", "\n") + "\n```\ncp key /etc\n```"


def test_code_keeps_its_lines_and_runs_on_into_the_next_chunk():
    code = "\n".join(
        f"{'    ' * (n % 2)}Option{n} = a value that fills the line" for n in range(70)
    )
    page = f"# Setup\n\nA minimal configuration:\n\n```\n{code}\n```"
    assert len(chunks_of(page)) > 1
    assert worded(page, "Option3 ") == f"Setup:\nA minimal configuration:\n```\n{code}\n```"


@given(st.integers(2, 400), st.data())
def test_a_list_is_whole_or_says_how_much_is_left(count, data):
    items = [f"- Item number {n} of a long list of things" for n in range(count)]
    picked = data.draw(st.sampled_from(items))
    lines = block("# Things\n\n" + "\n\n".join(items), picked).split("\n")[1:]
    if sum(map(len, items)) <= MAX_CHARS:
        assert lines == items
    else:
        assert lines[:-1] == items[: len(lines) - 1]
        assert lines[-1].startswith(f"… and {count - len(lines) + 1} more item")


@pytest.mark.parametrize(
    ("question", "words", "whole"),
    [
        ("Can I cancel?", "You can", "You can cancel at any time. It ends with the month."),
        ("How do I join?", "Pay", "Sign up. Do this:\n1. Apply.\n2. Pay."),
        ("What does it say about leaving?", "Keys", "Leaving\nYou can cancel"),
        ("Who takes the keys?", "Keys", "Leaving: Keys go to the porter."),
    ],
)
def test_a_piece_of_what_was_asked_for_is_completed(question, words, whole):
    joining = "# Joining\n\nSign up. Do this:\n\n1. Apply.\n\n2. Pay."
    leaving = "You can cancel at any time. It ends with the month.\n\nKeys go to the porter."
    markdown = f"{joining}\n\n# Leaving\n\n{leaving}"
    statement, page = holding(markdown, words)
    inquiry = Inquiry(question, dict.fromkeys(keywords(question), 0.5))
    pages = pages_of(list(page.chunks.values()))
    [made] = completed([statement_excerpt(statement, page)], inquiry, pages)
    assert whole in write(made, question)


def test_a_long_signature_above_a_sentence_loses_its_parameters():
    signature = "send(message, *, retries=3, marks=(', ', ': '), strict=False, timeout=None) -> int"
    page = f"## {signature}\n\nSends the message at once."
    assert worded(page, "Sends") == "send(…) -> int: Sends the message at once."
    assert holding(page, "Sends")[0].heading == "send(…) -> int"
    assert holding(page, "retries")[0].is_signature


@pytest.mark.parametrize(
    "heading",
    [
        "Shipping to Europe (Austria, Belgium, France, Germany, Italy and Spain)",
        "Price per night(adults only, excluding breakfast and the local tourist tax)",
        "Your question(s), with answers, for all those who are new to the area",
    ],
)
def test_a_heading_with_brackets_is_no_signature(heading):
    assert worded(f"# {heading}\n\nIt takes a week.", "week") == f"{heading}: It takes a week."


@pytest.mark.parametrize("words", ["Waits", "is 5", "is 30"])
def test_a_note_of_a_change_comes_with_the_others_on_the_same_thing(words):
    notes = "The default timeout is 5.", "Added the quiet flag.", "The default timeout is 30."
    changes = (f"Changed in version 2.{n}: {note}" for n, note in enumerate(notes))
    page = "\n\nSee the guide.\n\n".join(changes)
    page = f"# wait\n\nWaits until the timeout has passed.\n\n{page}"
    made = statement_excerpt(*holding(page, words))
    assert 0 < made.text.index(notes[0]) < made.text.index(notes[2])
    assert "quiet" not in made.text
    assert value_of([made], "5", "default timeout") is None


def test_what_a_thing_does_is_told_with_all_its_cases():
    told = "If strict is false, bad lines are skipped. If strict is true, they raise an error."
    statement, page = holding(f"The file is read once. {told}", "raise")
    inquiry = Inquiry("What does strict do?", {"strict": 0.5})
    pages = pages_of(list(page.chunks.values()))
    [made] = completed([statement_excerpt(statement, page)], inquiry, pages)
    assert made.text == told


RUN = "To run a book, use the play command. It needs a licence.\n\n```\nplay book.yml\n```"


@pytest.mark.parametrize(
    ("question", "has_code"),
    [
        ("How do I run a book?", True),
        ("run a book", True),
        ("command for running books", True),
        ("Which tool runs a book?", False),
    ],
)
def test_a_sentence_that_leads_to_code_brings_it_if_that_is_wanted(question, has_code):
    statement, page = holding(RUN, "To run")
    inquiry = Inquiry(question, dict.fromkeys(keywords(question), 0.5))
    pages = pages_of(list(page.chunks.values()))
    [made] = completed([statement_excerpt(statement, page)], inquiry, pages)
    assert ("licence.\n```\nplay book.yml" in write(made, question)) == has_code


@pytest.mark.parametrize(
    ("sequel", "is_shown"),
    [
        ("To make the key, type: mint -n", True),
        ("For a new key, run this:\n\n```\nmint -n\n```", True),
        ("To make the key, type:\n\nmint -n", True),
        ("To clear the logs, type: mint -n", False),
    ],
)
def test_a_how_to_brings_the_instruction_in_the_next_paragraph(sequel, is_shown):
    statement, page = holding(f"A key is made with the bundled tool.\n\n{sequel}", "bundled")
    inquiry = Inquiry("How do I make a key?", {"key": 0.5})
    pages = pages_of(list(page.chunks.values()))
    [made] = completed([statement_excerpt(statement, page)], inquiry, pages)
    assert ("mint -n" in made.text) == is_shown


@pytest.mark.parametrize("button", ["css", "Code: Select all"])
def test_a_button_above_code_does_not_take_its_place(button):
    page = f"Add this to the rule:\n\n{button}\n\n```\nflex-wrap: wrap;\n```"
    assert worded(page, "Add this") == "Add this to the rule:\n```\nflex-wrap: wrap;\n```"


def test_a_word_of_the_pages_own_above_code_stays_with_it():
    page = "Clear the cache like this:\n\nNever as root\n\n```\nrm -r cache\n```"
    assert "Never as root\n```\nrm -r cache" in worded(page, "Clear")


def test_no_larger_excerpt_of_a_sentence_is_that_sentence_without_its_exception():
    page = "Dogs travel free on every crossing.\n\nHowever, in August they cost £5 each."
    assert all("August" in one.text for one in larger_excerpts(*holding(page, "Dogs")))


def test_very_many_steps_of_code_are_cut_visibly():
    steps = "".join(f"Then run step {n}:\n\n```\noar step {n}\n```\n\n" for n in range(1100))
    assert worded(steps, "oar step 0").endswith("more characters on the page.")


def test_code_goes_on_with_what_must_be_run_next():
    page = (
        "Install it:\n\n```\npip install oar\n```\n\nThen start it:\n\n```\noar up\n```\n\n"
        "To remove it:\n\n```\npip uninstall oar\n```"
    )
    assert worded(page, "pip install").endswith("oar\n```\nThen start it:\n```\noar up\n```")


def test_a_sentence_does_not_end_inside_a_dotted_name():
    page = "Bad input raises json.JSONDecodeError at once. See System.Net.Http for the rest."
    assert worded(page, "Bad input") == "Bad input raises json.JSONDecodeError at once."
    assert worded(page, "See") == "See System.Net.Http for the rest."


def test_a_colon_before_terms_brings_them_all():
    source = (
        "<p>The flag is one of these:</p><dl><dt>last</dt><dd>Starts a new search.</dd>"
        "<dt>break</dt><dd>Stops there.</dd></dl><h2>Logs</h2><p>They are kept for a week.</p>"
    )
    chunks = split(replace(page_of("x"), blocks=blocks(source)))
    text = write(statement_excerpt(next(statements(chunks[0])), PageStructure(chunks)), "")
    assert text.endswith("break\nStops there.") and "new search" in text


def test_the_end_of_a_paragraph_that_introduces_a_list_has_its_place_on_the_page():
    item, page = holding("The club is small. It lends these things out:\n\n- oars", "oars")
    [lead] = item.labels
    assert page.text_before(Statement(item.chunk, lead, lead.start, lead.end)).endswith("small. ")


POLICY = """# 3 Packages\n\n## 3.8 Essential packages\n\nThey must always work.\n\n### 3.8.1 Removal
\n\nThey cannot be removed.\n\n## 3.80 Other\n\nNot this.\n\n## Changes\n\nWe reworded 3.8 today.
\n\n7.2 Rent is due monthly.\n\n(a) It is paid by transfer.\n\n7.3 Pets are barred."""


@pytest.mark.parametrize(
    ("question", "ends"),
    [
        ("Summarise section 3.8", ("3.8 Essential packages", "They cannot be removed.")),
        ("§ 3.8.1", ("3.8.1 Removal", "They cannot be removed.")),
        ("what does the essential packages section say", ("3.8 Ess", "They cannot be removed.")),
        ("What does clause 7.2 say?", ("Changes", "(a) It is paid by transfer.")),
        ("Summarise section 9", None),
        ("what does it say about pets", None),
    ],
)
def test_a_section_is_found_by_its_number_or_name(question, ends):
    draft = named_section(question, [PageStructure(chunks_of(POLICY))])
    text = draft and write(draft.excerpts[0], question)
    assert (ends[0] in text.split("\n")[0] and text.endswith(ends[1])) if ends else text is None


@pytest.mark.parametrize(
    ("page", "key", "value"),
    [
        ("Refunds take up to 10 working days to arrive.", "10", "up to 10 working days"),
        ("The plan is £12/mo for one user.", "12", "£12/mo"),
        ("The pass was ~~£90~~ and is now £72.", "£90", None),
        ("It can take a few hours or a few days.", "a few hours or a", "a few hours or a few days"),
        ("It was founded by Ada Thorne.", "ada thorne", "Ada Thorne"),
        ("Run this:\n\n```\nferry --status\n```", "", "ferry --status"),
        ("Bring these:\n\n- boots\n\n- a hat", "", None),
    ],
)
def test_the_value_is_a_slice_with_its_unit_and_bound(page, key, value):
    assert value_of([statement_excerpt(*holding(page, page[:5]))], key, "What is it?") == value


def test_a_piece_of_a_code_block_is_no_value_for_a_how_to():
    code = [statement_excerpt(*holding("Use:\n\n```\nListen 443\nSSLEngine on\n```", "Use"))]
    assert value_of(code, "443", "minimal config example") is None
    assert value_of(code, "443", "Which port is it on?") == "443"


def test_a_key_is_found_whole_however_the_model_spelt_it():
    def marked(text, key):
        return [text[start:end] for start, end in key_span(text, key)]

    assert marked("From 1,500 to 500 seats", "500") == ["500"]
    assert key_span("From 1,500 to 500 seats", "500") == [(14, 17)]
    assert marked("Pay $4.88 million now", "4.88 million") == ["$4.88 million"]
    assert marked("Raises JSONDecodeError.", "JSONDecodeEr") == ["JSONDecodeError"]
    assert marked("Use {a: 1}", "a: 1") == ["a: 1"]
    assert marked("It is 25.5 kg", "25") == []
