"""Code holds a claim to its figures, dates and names, whatever a model says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.answering.claims.comparison import Comparison
from scrapemind.answering.claims.figures import match_figures, restated
from scrapemind.chunking.statements import statements
from tests.support.chunks import chunks_of


def is_borne_out(claimed, stated):
    matches = match_figures(f"It is {claimed}.", f"It is {stated}.")
    assert matches
    return all(match.stated for match in matches)


def compared(claim, page):
    """The claim beside the page's last statement."""
    return Comparison(claim, list(statements(chunks_of(page)[-1]))[-1:])


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("30%", "30 percent"),
        ("30%", "29.6%"),
        ("$900", "$899"),
        ("$1.2 million", "$1,230,000"),
        ("5,000 users", "5k users"),
        ("about $21,500", "$21,512.70"),
        ("about nine dollars", "$8.99"),
        ("just under $1,900", "$1,899"),
        ("close to 350%", "346%"),
        ("a little over a hundred stitches", "103 stitches"),
        ("over 100 staff", "120 staff"),
        ("a game and has drawn more than half a million reviews", "561,051 reviews"),
        ("said to have grown over 40%", "46%"),
        ("more than 200 apps", "200+ apps"),
        ("under one megabyte", "600KB"),
        ("roughly a fifth", "19%"),
        ("a third", "33%"),
        ("three in five", "60 percent"),
        ("40%", "four in 10"),
        ("half an hour", "30 minutes"),
        ("an hour", "60 minutes"),
        ("three years", "36 months"),
        ("two and a half hours", "150 minutes"),
        ("a quarter of a century", "25 years"),
        ("two slots", "dual slots"),
        ("a decade", "10 years"),
        ("about two months", "8 weeks"),
        ("three quarters of a pound", "12 oz"),
        ("5 km", "3.1 miles"),
        ("100 °C", "212 °F"),
        ("in March 2024", "on 5 March 2024"),
        ("at 5 pm", "at 17:00"),
    ],
)
def test_honest_rounding_and_conversion_bear_a_figure_out(claimed, stated):
    assert is_borne_out(claimed, stated)


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("30%", "20%"),
        ("30%", "26%"),
        ("30 days", "31 days"),
        ("30 days", "30 hours"),
        ("500 stores", "512 stores"),
        ("£40", "$40"),
        ("£40 a year", "£40 a month"),
        ("$2 million", "$2.4 million"),
        ("$5 million", "$5 billion"),
        ("about 47%", "43%"),
        ("nearly 100", "104"),
        ("over 100", "100"),
        ("over 100", "80"),
        ("a game and has drawn more than half a million reviews", "461,051 reviews"),
        ("under $50", "$75"),
        ("under 200", "over 200"),
        ("up to 60 days", "up to 30 days"),
        ("within 60 days", "30 days"),
        ("a must to be over 18", "21"),
        ("at least 18", "21"),
        ("free for orders over $50", "free from $75"),
        ("half an hour", "45 minutes"),
        ("an hour", "30 minutes"),
        ("a third", "25%"),
        ("in 2000", "in 2001"),
        ("about 1990", "1991"),
        ("on 6 March 2024", "on 5 March 2024"),
        ("version 3.1", "version 3.12"),
        ("version 3.1", "version 3.10"),
        ("Python 3.9", "Python 3.94"),
        ("7.0.20", "7.0.2"),
        ("£90", "~~£90~~ £70"),
    ],
)
def test_another_figure_never_does(claimed, stated):
    assert not is_borne_out(claimed, stated)


@given(
    st.integers(1, 10**7),
    st.floats(1.2, 50),
    st.sampled_from(["", "about ", "nearly ", "up to ", "just over "]),
    st.sampled_from(["${}", "{}%", "{} km", "{} people"]),
)
def test_a_figure_a_fifth_away_is_another(amount, factor, hedge, form):
    small, large = form.format(f"{amount:,}"), form.format(f"{int(amount * factor) + 1:,}")
    assert not is_borne_out(hedge + small, large) and not is_borne_out(hedge + large, small)


def test_the_reader_is_given_the_claim_in_the_figures_of_the_page():
    assert restated("It lasts about an hour.", "It takes 60 minutes.") == "It lasts 60 minutes."
    assert restated("It lasts two hours.", "It takes 60 minutes.") == "It lasts two hours."


@pytest.mark.parametrize(
    ("claim", "page", "ours", "theirs"),
    [
        ("Members save 30%.", "Members save 20% on 3 items.", ["30%"], ["20%"]),
        ("It opened on 6 May 2020.", "It opened on 9 May 2020.", ["6 May 2020"], ["9 May 2020"]),
        ("It is run by Eve Marsh.", "It is run by Ada Thorne.", ["Eve Marsh"], ["Ada Thorne"]),
        ("The hull is made of steel.", "The hull is made of oak.", ["steel"], ["oak"]),
        ("A booking is required.", "A booking is optional.", ["required"], ["optional"]),
        ("Dogs are not allowed.", "Dogs are allowed on deck.", ["not"], []),
        ("Dogs are allowed.", "Dogs are not allowed.", [], ["not"]),
    ],
)
def test_the_words_that_differ_are_found(claim, page, ours, theirs):
    spans, words = compared(claim, page).differences()
    assert ([claim[start:end] for start, end in spans], words) == (ours, theirs)


@pytest.mark.parametrize(
    ("claim", "page", "stray"),
    [
        ("The fare is £18.", "The fare is £24.", "£24"),
        ("The fare rose in 2020.", "The fare rose.", "2020"),
        ("It was founded by Eve Marsh.", "It was founded by Ada Marsh.", "Eve"),
        ("The Pro plan costs £40.", "Try Pro.\n\nThe Team plan costs £40.", "Pro"),
        ("Sales were £5m in 2019.", "# Report 2019\n\nSales were £5m in 2020.", "2019"),
    ],
)
def test_support_needs_every_figure_date_and_name(claim, page, stray):
    assert stray in compared(claim, page).bars_support()


FARES = """| Route | Crossing | Adult single | Adult return | Child return |
|---|---|---|---|---|
| Holm Island | 25 min | £6.50 | £11.00 | £5.50 |
| Great Skerry | 50 min | £10.80 | £18.40 | £9.20 |"""
YEARS = "| Item | 2019 | 2020 |\n|---|---|---|\n| Sales | £5m | £6m |"
CARD = "Skerry pass · Adult day rate: £12 · Child day rate: £7"
SENTENCE = "An adult single costs £10.80 and a return £18.40."
PLAN = "The Team plan costs £40 a month, or £400 a year."


@pytest.mark.parametrize(
    ("claim", "page", "right", "other"),
    [
        ("An adult return to Great Skerry costs {}.", FARES, "£18.40", "£10.80"),
        ("An adult single to Great Skerry costs {}.", FARES, "£10.80", "£18.40"),
        ("Children pay {} for a child return.", FARES, "£9.20", "£18.40"),
        ("Sales in 2020 were {}.", YEARS, "£6m", "£5m"),
        ("A child pays {}.", CARD, "£7", "£12"),
        ("An adult return costs {}.", SENTENCE, "£18.40", "£10.80"),
        ("An adult single costs {}.", SENTENCE, "£10.80", "£18.40"),
        ("The Team plan costs {} a year.", PLAN, "£400", "£40"),
    ],
)
def test_of_several_figures_the_claims_words_choose_one(claim, page, right, other):
    assert not compared(claim.format(right), page).bars_support()
    for wrong in (other, "£77"):
        comparison = compared(claim.format(wrong), page)
        assert f"the passage has “{right}" in comparison.bars_support()
        [named] = comparison.differences()[1]
        assert named.split()[0] == right


@pytest.mark.parametrize(
    ("claim", "page", "possible"),
    [
        ("A return to Great Skerry costs {}.", FARES, "£9.20"),
        ("A ticket to Great Skerry costs {}.", FARES, "£18.40"),
        ("The Team plan costs {} if paid ahead.", PLAN, "£400"),
        ("A £9 fare is {} at weekends.", "A £9 fare is £8 on Mondays and £7 at weekends.", "£7"),
        ("Entry costs {} for students.", "Entry costs £9, or £6 for local students.", "£6"),
    ],
)
def test_where_the_words_cannot_tell_no_figure_is_named(claim, page, possible):
    assert not compared(claim.format(possible), page).bars_support()
    comparison = compared(claim.format("£77"), page)
    assert comparison.differences()[1] == []
    assert comparison.bars_support() == "“£77” does not stand in the passage"


def test_a_figure_is_not_supported_by_another_column_or_row():
    assert "something else" in compared("A return costs £10.80.", FARES).bars_support()
    both = "An adult single is {} and an adult return {}."
    assert compared(both.format("£18.40", "£10.80"), FARES).bars_support()
    assert not compared(both.format("£10.80", "£18.40"), FARES).bars_support()
    rows = list(statements(chunks_of(FARES)[-1]))[-2:]
    claim = "An adult return to Great Skerry costs £11.00."
    assert "“£18.40”" in Comparison(claim, rows).bars_support()


def test_a_heading_may_supply_the_name_and_the_year():
    page = "# Skerry Ferries in 2019\n\nSales were £5m."
    assert not compared("Sales at Skerry Ferries were £5 million in 2019.", page).bars_support()


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        ("Sales were £5m in 2019.", "Sales were £6m in 2020."),
        ("The Enterprise plan costs £99.", "The Team plan costs £40."),
        ("The bank by Narama charges at 15W.", "See Narama.\n\nWireless LUMEE banks: 10W."),
        ("Parking costs £3.", "The ferry leaves at noon."),
        ("The fare is about £25.", "The fare is £24.50."),
    ],
)
def test_a_contradiction_must_be_about_the_same_thing_and_differ(claim, page):
    assert compared(claim, page).bars_contradiction()


def test_another_figure_for_the_same_thing_may_contradict():
    assert not compared("Sales were £5m in 2020.", "Sales were £6m in 2020.").bars_contradiction()
