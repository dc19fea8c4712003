"""A site answers before it is whole: during its crawl, and while its vectors are made."""

import threading

import pytest

import scrapemind
from scrapemind.models.embedders import embedder_for
from scrapemind.parallel import in_thread
from scrapemind.sites.engine.coordinator import FIRST_GUESS
from scrapemind.store import Store
from scrapemind.store.index import vectors
from tests.support.server import article
from tests.support.site import NAME, SITE, Site, wait_until

FACT, FEE = "The fee for a kayak is 18 pounds a day.", "What is the fee for a kayak?"
TARGET = scrapemind.Site(NAME)


@pytest.fixture
def site(server, settings):
    return Site(server, settings)


def without_vectors(settings):
    with Store(settings) as store:
        return set(vectors.lacking(store.db, store.view(SITE), embedder_for(settings, [])).values())


def test_a_site_is_embedded_and_can_be_asked_while_it_is_still_crawled(site, settings):
    embedder_for(settings, []).load()
    *_, hire, last = site.pages(FIRST_GUESS + 4)
    site.page(hire, FACT)
    go_on, page = threading.Event(), site.server.pages[last]
    site.server.add(last, lambda request: go_on.wait() and page(request))
    crawling = in_thread(site.crawl, embed=True, settings=settings.replace(timeout=600))
    try:
        wait_until(lambda: hire in site.stored() and not without_vectors(settings), 300)
        # It shares no word with the page.
        assert scrapemind.search(TARGET, "Canoe rental?")[0].url == site.base + hire
        assert "18 pounds" in scrapemind.ask(TARGET, FEE).answer
        assert scrapemind.ask(TARGET, "Who is the finance director?").status == "undecided"
    finally:
        go_on.set()
    summary = crawling.result()
    assert summary.embedded >= summary.pages == FIRST_GUESS + 5
    with Store(settings) as store:
        assert not (without_vectors(settings) or store.chroma(SITE.key).is_behind())


def test_the_most_linked_pages_are_embedded_first(site, settings):
    *others, popular = site.pages(28)
    for path in others[:5]:
        site.page(path, to=[popular])
    site.crawl()
    site.page(popular, "It was changed, so it is stored last.")
    site.refresh()
    stop = threading.Event()
    site.refresh(embed=True, stop=stop, progress=lambda s: "batch 1" in s.detail and stop.set())
    left = without_vectors(settings)
    assert left and site.base + popular not in left


def test_a_stored_site_keeps_answering_while_another_embedder_makes_new_vectors(site, settings):
    site.page(site.pages(30)[-1], FACT)
    site.crawl(embed=True)
    other, answers = settings.replace(embedder="multilingual"), []

    def ask_meanwhile(step):
        if "Embedding batch" in step.detail:
            answers.append(scrapemind.ask(TARGET, FEE, settings=other))

    site.refresh(embed=True, settings=other, progress=ask_meanwhile)
    assert len(answers) == 2
    assert all("18 pounds" in answer.answer and not answer.cached for answer in answers)


def test_the_few_foreign_pages_of_an_english_site_are_found_by_keyword(site, settings):
    foreign = {
        "de": ("Die Rückerstattungen werden innerhalb von 30 Tagen auf das Konto überwiesen.",
               "Wann wird die Rückerstattung überwiesen?"),
        "ru": ("Стоимость аренды байдарки составляет 900 рублей в день.",
               "Какова стоимость аренды байдарок?"),
        "ja": ("カヤックの貸し出し料金は一日三千円です。予約は前日までに受け付けます。",
               "貸し出し料金はいくらですか？"),
    }  # fmt: skip
    for path, (tag, (fact, _)) in zip(site.pages(40), foreign.items(), strict=False):
        site.server.add(path, article(tag, f"<p>{fact}</p>", tag))
    site.crawl(embed=True)
    assert not without_vectors(settings)  # They are the English ones.
    for fact, question in foreign.values():
        assert fact in scrapemind.search(TARGET, question)[0].text
