import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind.store import Collection, PageFilter, embed, search
from scrapemind.store.index.nearest import REPEATS
from tests.support.stored import (
    PAGE,
    SITE,
    URL,
    WordEmbedder,
    bodies,
    find,
    index,
    long_paragraphs,
    page_of,
)


def urls(hits):
    return {hit.chunk.url.removeprefix("https://example.org") for hit in hits}


@pytest.mark.parametrize("collection", [PAGE, SITE])
def test_both_lists_are_ranked_limited_and_counted(store, collection):
    index(store, collection, page_of("Green tea costs 5.", "Tea is hot.", *long_paragraphs(20)))
    found = find(store, collection, "Green teas?", limit=5)
    assert bodies(found.by_keywords) == ["Green tea costs 5.", "Tea is hot."]
    assert found.by_keywords[0].score > found.by_keywords[1].score > 0
    assert found.term_counts == {'"green"': 1, '"teas"': 2}
    embedder = WordEmbedder()
    passages = [p.text for chunk in store.chunks(collection, URL) for p in chunk.passages()]
    cosines = np.sort(embedder.embed(passages) @ embedder.embed_question("Green teas?"))[::-1]
    assert [hit.score for hit in found.by_vector] == pytest.approx(cosines[:5])
    assert (found.pages, found.passages, found.complete) == (1, len(passages), True)


def test_other_pages_do_not_sway_a_pages_scores(store):
    index(store, PAGE, page_of("Tea costs 5.", "Coffee costs 7.", "Milk is free."))
    before = find(store, PAGE, "tea")
    other = page_of(*["Tea, tea and more tea."] * 20, url="https://example.org/tea")
    index(store, Collection.page(other.url), other)
    index(store, SITE, other)
    assert find(store, PAGE, "tea") == before


def test_a_remote_vector_stands_for_all_the_passages_of_its_chunk(store):
    embedder = WordEmbedder(remote=True)
    index(store, PAGE, page_of(*(f"Tea number {n}." for n in range(6))), embedder)
    hits = find(store, PAGE, "tea", embedder).by_vector
    assert [hit.passage for hit in hits] == store.chunks(PAGE)[0].passages()
    assert len({hit.score for hit in hits}) == 1


def test_a_footer_on_every_page_does_not_crowd_out_the_rest(store):
    for n in range(30):
        store.put(SITE, page_of("Tea Ltd.", f"We sell tea of kind {n}.", url=f"{URL}/{n}"))
    embed(store, SITE, WordEmbedder())
    found = find(store, SITE, "tea", limit=10)
    for hits in (found.by_keywords, found.by_vector):
        assert (len(hits), bodies(hits).count("Tea Ltd.")) == (10, REPEATS)


@pytest.mark.parametrize(
    ("narrow", "expected"),
    [
        (PageFilter(path="/docs/"), {"/docs/a", "/docs/caf%C3%A9"}),
        (PageFilter(path="docs/café"), {"/docs/caf%C3%A9"}),
        (PageFilter(path="https://example.org/blog"), {"/blog/a"}),
        (PageFilter(path="/print/"), {"/docs/a"}),
        (PageFilter(path="/d_cs%"), set()),
        (PageFilter(page_type="Blog"), {"/blog/a"}),
        (PageFilter(language="PT"), {"/docs/caf%C3%A9", "/blog/a"}),
        (PageFilter(language="pt_BR"), {"/blog/a"}),
        (PageFilter(language="en-GB"), {"/docs/a"}),
        (PageFilter(language="pt", page_type="docs"), {"/docs/caf%C3%A9"}),
    ],
)
def test_a_site_is_narrowed_by_path_type_and_language(store, narrow, expected):
    for path, kind, language, locale in [
        ("/docs/a", "docs", "en", ""),
        ("/print/a", "docs", "en", ""),
        ("/docs/caf%C3%A9", "docs", "pt", "pt-PT"),
        ("/blog/a", "blog", "pt", "pt-BR"),
    ]:
        page = page_of(f"Tea at {path}", url=f"https://example.org{path}", language=language)
        store.put(SITE, page, page_type=kind, locale=locale)
    store.hide(SITE, "https://example.org/print/a", behind="https://example.org/docs/a")
    embed(store, SITE, WordEmbedder())
    found = find(store, SITE, "tea", page_filter=narrow)
    assert urls(found.by_keywords) == urls(found.by_vector) == expected


@pytest.mark.parametrize("sections", [1, 2100], ids=["few", "many"])
def test_narrowing_finds_what_ranks_far_below_the_rest(store, sections):
    store.put(SITE, page_of(*(f"Tea tea tea {n}" for n in range(600))))
    far = [f"Coffee, milk, sugar, water and some tea {n}" for n in range(sections)]
    index(store, SITE, page_of(*far, url="https://example.org/far"))
    found = find(store, SITE, "tea", limit=1, page_filter=PageFilter(path="/far"))
    assert urls(found.by_keywords) == urls(found.by_vector) == {"/far"}


def test_one_private_or_partial_page_is_reported_even_if_it_is_not_hit(store):
    store.put(SITE, page_of("Tea"))
    assert not search(store, SITE, "tea").private
    store.put(SITE, page_of("Wages", url=f"{URL}/staff", access="credentials", status="partial"))
    found = search(store, SITE, "tea")
    assert (found.private, found.partial_pages, list(found.copies)) == (True, 1, [URL])


def test_any_question_is_only_words(store):
    for collection in (PAGE, SITE):
        index(store, collection, page_of("Tea NEAR the door."))
    syntax = st.sampled_from(['"', "*", "(", ")", " NOT ", "NEAR", "text:", "^", "-", "\0", "'"])

    @given(st.lists(syntax | st.text(max_size=4), max_size=6), st.sampled_from([PAGE, SITE]))
    def check(pieces, collection):
        assert search(store, collection, "".join(pieces) + " door").by_keywords

    check()
    assert search(store, SITE, "?!").by_keywords == []
