"""Asking across a crawled site."""

import pytest

from scrapemind import Site, UsageError, ask, crawl, refresh, search
from tests.support.server import Reply, article

FEE = "What is the fee for a kayak?"
ABSENT = "Who is the finance director?"


@pytest.fixture
def club(server):
    links = "".join(f'<p><a href="/{path}">{path}</a></p>' for path in ("hire", "rules", "fr/hire"))
    server.add("/hire", article("Hire", "<p>The fee for a kayak is 18 pounds a day.</p>"))
    server.add("/rules", article("Rules", "<p>Life jackets must be worn on the water.</p>"))
    french = "<p>Le tarif pour un kayak est de 21 euros par jour dans les deux bases du club.</p>"
    server.add("/fr/hire", article("Location", french, "fr"))
    return server.add("/", article("Canoe club", f"<p>The club is open all year.</p>{links}"))


def test_a_site_answers_and_refuses_like_a_page(club, default_model):
    crawl(club, name="club", delay=0)
    answer = ask(Site("club"), FEE)
    assert "18 pounds" in answer.answer and answer.quotes[0].url.startswith(f"{club}hire#")
    assert ask(Site("club"), ABSENT).status == "not_found"


def test_search_prefers_the_language_of_the_question_and_falls_back(club):
    crawl(club, name="club", delay=0)
    assert search(Site("club"), "Quel est le tarif pour un kayak ?")[0].url == f"{club}fr/hire"
    assert search(Site("club"), "Wie hoch ist die Gebühr für ein Kajak?")[0].url.endswith("hire")
    assert [c.url for c in search(Site("club", path="/rules"), FEE)] == [f"{club}rules"]


def test_nothing_is_not_found_until_the_vectors_are_made(club, default_model):
    crawl(club, name="club", delay=0, embed=False)
    assert "18 pounds" in ask(Site("club"), FEE).answer
    assert ask(Site("club"), ABSENT).status == "undecided"
    refresh("club")
    assert ask(Site("club"), ABSENT).status == "not_found"


@pytest.mark.parametrize("cut", [False, True])
def test_nothing_is_not_found_while_a_page_is_unread(cut, club, server, default_model):
    page = article("Rules", "<p>Life jackets must be worn on the water.</p>" * 9)
    server.add("/rules", Reply(page, cut_at=300) if cut else Reply("Sign in", 401))
    crawl(club, name="club", delay=0)
    answer = ask(Site("club"), ABSENT)
    assert answer.status == "undecided" and "1 page of club" in answer.message


def test_a_refresh_ends_cached_answers(club, server):
    crawl(club, name="club", delay=0)
    assert [ask(Site("club"), FEE).cached for _ in range(2)] == [False, True]
    server.add("/hire", article("Hire", "<p>The fee for a kayak is 24 pounds a day.</p>"))
    refresh("club", everything=True)
    assert "24 pounds" in ask(Site("club"), FEE).answer


def test_an_unknown_site_or_an_empty_part_of_one_is_a_wrong_call(club):
    with pytest.raises(UsageError, match="scrapemind list"):
        ask(Site("club"), FEE)
    crawl(club, name="club", delay=0)
    with pytest.raises(UsageError, match="Widen"):
        ask(Site("club", path="/nowhere"), FEE)


def test_release_notes_rank_below_the_manual_unless_a_change_is_asked_about(server):
    server.add("/changelog", article("Kayak fee", "<p>The fee for a kayak is now 15 pounds.</p>"))
    hire = '<p>The fee for a kayak is 18 pounds a day.</p><a href="/changelog">News</a>'
    url = server.add("/", article("Hire", hire))
    crawl(url, name="club", delay=0)
    assert search(Site("club"), FEE)[0].url == url
    assert search(Site("club"), "When did the kayak fee change?")[0].url == f"{url}changelog"
