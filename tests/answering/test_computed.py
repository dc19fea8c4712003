import random
from dataclasses import replace

import pytest

from scrapemind.answering.drafters.computed import work_out
from scrapemind.answering.wording.findings import findings_of
from scrapemind.answering.wording.writing import write
from scrapemind.chunking.chunks import split
from scrapemind.page import Block
from scrapemind.retrieval.pages import Pages
from scrapemind.retrieval.ranking import Found, Ranked
from tests.support.chunks import page_of

FARES = """# Ferry fares

| Route | Adult | Child | Distance | First sailing |
| --- | --- | --- | --- | --- |
| Great Skerry | £12.50 | £3 | 9 km | 7:15 am |
| Little Holm | £8 | £4 | 14 km | 6:40 am |
| Seal Rock | £21 | £10 | 5 km | 1:00 pm |
| Total | £41.50 | £17 | 28 km | |"""
PLANS = """# Plans

| | Solo | Team | Firm |
| --- | --- | --- | --- |
| Price | Free | $20/month | $90/month |
| Storage | 5 GB | 500 GB | Unlimited |
| Projects | 3 | 50 | 20 |"""
SOCKS = """# Socks

CARD Trail wool sock · ~~$30~~ $18

CARD Cotton ankle sock · $6 · Free shipping over $4

CARD Alpine wool sock · $40 $24

CARD Silk liner · from $27 · Save $2"""
TIERS = """# Pricing

## Starter

£12 a month

## Grower

£30 a month

## Estate

Contact us

## Add-ons

- Extra seat: £2 a month

- Backups: £4 a month"""
POSTS = """# News

## Pier reopens

03/04/2025

## New timetable

25/03/2025

## Winter fares

01/12/2024"""
JOBS = """# Prices

CARD Sockets · Fit a new socket · $80 - $120 · Change a fuse · $40 - $300

CARD Boards · Rewire a board · $500 - $700 · Move a meter · $90 - $900"""
KIT = """# Walks

Every walker must carry the following things:

- Map

- Whistle. Blow it six times.

- Torch

## Huts

| Hut | Stove |
| --- | --- |
| Ling | Yes |
| Tarn | No |
| Scree | Yes |"""


def worked_out(markdown, question, *, is_whole=True):
    """A paragraph that starts with CARD is a card, and one that starts with GAP a gap."""
    page = page_of(markdown)
    kinds = {"CARD": "record", "GAP": "gap"}
    blocks = []
    for block in page.blocks:
        mark, _, text = block.text.partition(" ")
        blocks.append(Block(kinds[mark], text) if mark in kinds else block)
    chunks = split(replace(page, blocks=blocks))
    found = Found(chunks[:1], [Ranked(chunks[0], one) for one in chunks[0].passages()], {})
    return work_out(
        question, found, Pages(lambda _: chunks), lambda texts: [0] * len(texts), is_whole=is_whole
    )


def shown(draft):
    return "\n".join(write(one, "", draft.key) for one in draft.excerpts)


@pytest.mark.parametrize(
    ("page", "question", "name", "key"),
    [
        (FARES, "cheapest adult fare", "Little Holm", "£8"),
        (FARES, "Which route is cheapest for a child?", "Great Skerry", "£3"),
        (FARES, "Which route costs the most?", "Seal Rock", "£21"),
        (FARES, "longest route", "Little Holm", "14 km"),
        (FARES, "earliest sailing", "Little Holm", "6:40 am"),
        (PLANS, "cheapest plan", "Solo", "Free"),
        (PLANS, "most expensive plan", "Firm", "$90"),
        (PLANS, "Which plan has the most storage?", "Firm", "Unlimited"),
        (PLANS, "Which plan has the most projects?", "Team", "50"),
        (SOCKS, "cheapest sock", "Cotton", "$6"),
        (SOCKS, "cheapest wool sock", "Trail", "$18"),
        (SOCKS, "most expensive sock", "Silk", "$27"),
        (SOCKS, "biggest dollar saving", "Alpine", "$24"),
        (POSTS, "newest post", "Pier reopens", "03/04/2025"),
        (POSTS, "Which story is the oldest?", "Winter fares", "01/12/2024"),
        ("# Tags\n\nOak (3) Ash (12) Elm (7) Yew (1)", "tag with the most posts", "Ash", "12"),
        (SOCKS.replace("# Socks", "# Wool socks"), "priciest wool sock", "Silk", "$27"),
        (SOCKS.replace("# Socks", "# Wool and silk socks"), "priciest wool sock", "Alpine", "$24"),
        (SOCKS.replace("Save $2", "You save $19"), "biggest dollar saving", "Silk", "$19"),
        (SOCKS.replace("over $4", "over $90"), "biggest dollar saving", "Alpine", "$24"),
        (JOBS, "which job has the lowest starting price", "Change a fuse", "$40 - $300"),
        (JOBS, "most expensive job", "Move a meter", "$90 - $900"),
        ("# Tents\n\n- Ridge · Weight: 2 lb 9 oz\n\n- Dome · Weight: 2 lb 1 oz", "lightest tent",
         "Dome", "2 lb 1 oz"),
    ],
)  # fmt: skip
def test_the_winning_row_is_shown_with_its_figure(page, question, name, key):
    draft = worked_out(page, question)
    assert (draft.verdict, draft.key, len(draft.excerpts)) == ("answer", key, 1)
    assert name in shown(draft)


RANKS = """# Towers

| Rank | Tower | Town | Height |
| --- | --- | --- | --- |
| 1 | Gull Light | Skerry | 48 m |
| 2 | Old Mill | Holm | 31 m |"""


@pytest.mark.parametrize(
    ("page", "question", "value"),
    [
        (FARES, "Which route has the longest distance?", "Little Holm"),
        (FARES, "How much is the cheapest adult fare?", "£8"),
        (FARES, "Which adult fare is the cheapest?", "£8"),
        (FARES.replace("£21", "£8"), "Which route is cheapest for an adult?", None),
        (RANKS, "Which is the tallest?", "Gull Light"),
        (RANKS.replace("Towers", "Towers by town"), "Which town has the tallest tower?", "Skerry"),
        (PLANS, "Which plan has the most projects?", "Team"),
        (SOCKS, "Which sock is the cheapest?", "Cotton ankle sock"),
        (SOCKS.replace("Cotton", "Sale · Cotton"), "Which sock is the cheapest?", None),
        (POSTS, "Which story is the oldest?", "Winter fares"),
        ("# Cooks\n\n- Ann: £20\n\n- Bo: £15\n\n- Cy: £31", "Who is the cheapest?", "Bo"),
    ],
)
def test_which_and_who_have_the_name_as_their_value(page, question, value):
    draft = worked_out(page, question)
    [finding] = findings_of(draft, shown(draft), draft.excerpts, question)
    assert finding.value == value and draft.key in finding.line


def test_the_remark_names_the_column_and_leaves_out_the_total():
    assert worked_out(FARES, "dearest adult fare").remark == "The highest Adult of 3 rows:"


def test_a_row_without_a_price_is_owned_up_to():
    draft = worked_out(TIERS.partition("## Add")[0], "most expensive plan")
    assert "Grower" in shown(draft) and "1 more with none" in draft.remark


def test_an_add_on_is_not_the_cheapest_plan():
    draft = worked_out(TIERS, "cheapest plan")
    assert draft.verdict == "unsure" or "Starter" in shown(draft)


def test_ties_are_all_shown():
    text = shown(worked_out(SOCKS.replace("$6", "$18"), "cheapest sock"))
    assert "Trail" in text and "Cotton" in text and "Alpine" not in text


@pytest.mark.parametrize(
    ("page", "question", "number"),
    [
        (FARES, "How many routes are there?", 3),
        (SOCKS, "how many socks are listed", 4),
        (KIT, "How many things must a walker carry?", 3),
        (KIT, "How many huts have a stove?", 2),
        (POSTS, "how many news stories", 3),
    ],
)
def test_rows_are_counted(page, question, number):
    draft = worked_out(page, question)
    assert (draft.verdict, draft.key) == ("answer", str(number))
    assert len(draft.excerpts[0].pieces) == number


@pytest.mark.parametrize(
    ("page", "question", "why"),
    [
        (FARES, "cheapest route", "depends"),
        (FARES.replace("£8", "€8"), "cheapest adult fare", "£ and €"),
        (FARES.replace("14 km", "8 miles"), "longest route", "km and mile"),
        (PLANS.replace("$90/month", "$90/year"), "most expensive plan", "a year"),
        (SOCKS.replace("$6", "CA$6"), "cheapest sock", "CA$"),
        (POSTS.replace("25/03", "05/03"), "newest post", "depends"),
        (f"{SOCKS}\n\nShowing 1–4 of 133", "cheapest sock", "1–4 of 133"),
        (f"{SOCKS}\n\nLoad more", "how many socks are there", "Load more"),
        (f"{SOCKS}\n\nGAP [A frame was not read]", "cheapest sock", "could not be read"),
    ],
)
def test_what_cannot_be_worked_out_safely_is_unsure(page, question, why):
    draft = worked_out(page, question)
    assert draft.verdict == "unsure" and why in draft.remark and draft.excerpts


def test_a_page_that_was_read_in_part_is_unsure():
    assert worked_out(SOCKS, "cheapest sock", is_whole=False).verdict == "unsure"


def test_further_pages_do_not_matter_to_a_question_about_this_one():
    draft = worked_out(f"{SOCKS}\n\nShowing 1–4 of 133", "cheapest sock on this page")
    assert (draft.verdict, draft.key) == ("answer", "$6")


@pytest.mark.parametrize(
    ("page", "question"),
    [
        (PLANS, "max upload size"),
        (PLANS, "how many projects on Team"),
        (PLANS, "Is Solo the cheapest plan?"),
        (PLANS, "cheapest plan with SSO"),
        (PLANS, "cheapest paid plan"),
        (SOCKS, "cheapest laptop"),
        (SOCKS, "second cheapest sock"),
        (SOCKS, "cheapest sock that is not wool"),
        (SOCKS, "cheapest sock over $10"),
        (FARES.replace(" km", "x80x16"), "longest route"),
        (FARES, "how many days notice"),
        (FARES, "the tallest tower in Europe"),
        (f"{FARES}\n\nWe sail 12 routes in all.", "How many routes are there?"),
        (f"{FARES}\n\nOur longest route is the winter one to Norway.", "longest route"),
        ("# Tea\n\nWe stock teas such as:\n\n- Assam\n\n- Sencha", "how many teas do you stock"),
    ],
)
def test_other_questions_are_left_to_the_models(page, question):
    assert worked_out(page, question) is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "line", ["| Lamp {} | ${:,} |", "\nCARD Lamp {} · ${:,}", "\n- Lamp {}: ${:,}"]
)
def test_every_row_counts_however_many_chunks_they_fill(seed, line):
    prices = random.Random(seed).sample(range(1, 5000), 300)
    header = "| Lamp | Price |\n| --- | --- |\n" * line.startswith("|")
    page = f"# Lamps\n\n{header}" + "\n".join(line.format(*one) for one in enumerate(prices))
    assert worked_out(page, "cheapest lamp").key == f"${min(prices):,}"
    assert worked_out(page, "priciest lamp").key == f"${max(prices):,}"
    assert worked_out(page, "how many lamps are there").key == "300"
