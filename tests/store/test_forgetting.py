from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import scrapemind
from scrapemind.errors import UsageError
from scrapemind.results import Answer
from scrapemind.store import Collection, Store, cache_answer, cached_answer, embed, forget, stored
from scrapemind.store.upkeep import forgetting
from tests.support.stored import (
    PAGE,
    SITE,
    URL,
    WordEmbedder,
    bodies,
    files_holding,
    find,
    index,
    long_paragraphs,
    page_of,
)

OTHER = "https://example.org/other"
SHARED = "Delivery is free."
SECRETS = ["zyxqold", "qwvnew", "Jkltitle", "Pfhreason"]
# Keywords are stored less the start that they share with the one before.
TRACES = [secret[1:] for secret in SECRETS]


def answer(text):
    return Answer(status="answered", question=f"Is it {text}?", answer=text)


@pytest.fixture
def filled(store):
    """Stays open, so that SQLite's log does too."""
    for collection in (PAGE, SITE):
        for word in SECRETS[:2]:
            index(store, collection, page_of(SHARED, *long_paragraphs(8, word), title=SECRETS[2]))
        store.note_failure(collection, page_of(status="unreadable", reason=SECRETS[3]))
        cache_answer(store, collection.kind, answer(SECRETS[1]), [collection])
    for collection in (Collection.page(OTHER), SITE):
        index(store, collection, page_of(SHARED, *long_paragraphs(8), url=OTHER))
    cache_answer(store, "other", answer("kept"), [Collection.page(OTHER)])
    return store


def test_no_byte_of_a_forgotten_page_is_left(filled, settings):
    last = filled.chunks(PAGE)[-1].passages()[-1].text
    traces = [*TRACES, URL, WordEmbedder().embed_question(last).tobytes()]
    assert all(files_holding(settings.home, trace) for trace in traces)
    result = forget(URL)
    assert (result.name, result.pages, result.versions) == (URL, 1, 4)
    assert (result.answers, result.sites) == (2, ["docs"])
    assert [files_holding(settings.home, trace) for trace in traces] == [[]] * len(traces)
    assert not any((settings.home / "chroma" / one.key).exists() for one in (PAGE, SITE))


def test_forgetting_waits_for_a_reader_that_still_sees_the_page(filled, settings):
    with ThreadPoolExecutor(1) as pool, filled.db.reading():
        assert filled.page(PAGE)
        assert not wait([pool.submit(forget, URL)], timeout=1).done
    assert not any(files_holding(settings.home, trace) for trace in TRACES)


def test_an_index_that_a_crash_left_half_written_goes_too(filled, settings):
    folder = filled.chroma(Collection.page(OTHER).key)
    folder.unseal()
    (folder.path / "scraps").write_text(SECRETS[0])
    forget(URL)
    assert not files_holding(settings.home, SECRETS[0])


def test_shared_text_and_other_answers_stay(filled):
    forget(URL)
    for collection in (Collection.page(OTHER), SITE):
        found = find(filled, collection, "delivery is free", limit=1)
        assert bodies(found.by_keywords) == bodies(found.by_vector) == [SHARED]
        assert (found.complete, list(found.copies)) == (True, [OTHER])
    assert cached_answer(filled, "other").answer == "kept"


def test_forgetting_everything_leaves_empty_tables(filled, settings):
    assert forget("DOCS").pages == 2
    assert filled.page(PAGE)
    forget(URL)
    forget(OTHER)
    tables = filled.db.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
    assert [t for t in tables if filled.db.value(f"SELECT 1 FROM {t}")] == [
        "sqlite_sequence",
        "salt",
    ]
    assert not files_holding(settings.home, "elivery")


def test_a_page_does_not_return_to_its_site_but_can_be_asked_about(filled):
    forget(URL)
    assert filled.put(SITE, page_of("Tea")) == "forgotten"
    assert filled.page(SITE, URL) is None
    assert index(filled, PAGE, page_of("Tea")) == "new"
    forget("docs")
    assert filled.put(SITE, page_of("Tea")) == "new"


def test_a_duplicate_takes_the_place_of_a_forgotten_page(store):
    for url in (URL, OTHER):
        index(store, SITE, page_of(SHARED, url=url))
    store.hide(SITE, OTHER, behind=URL)
    assert forget(URL).duplicates == [OTHER]
    found = find(store, SITE, "delivery")
    assert [hit.chunk.url for hit in found.by_keywords + found.by_vector] == [OTHER, OTHER]


@pytest.mark.parametrize("alias", [f"{URL}/index.php", "http://www.example.org/shop/"])
@pytest.mark.parametrize("hidden_is_named", [False, True])
def test_a_page_goes_under_every_spelling_of_its_url(store, settings, alias, hidden_is_named):
    for url in (URL, alias):
        index(store, SITE, page_of("Quinces cost 5.", url=url))
    store.hide(SITE, alias, behind=URL)
    erased = forget(named := alias if hidden_is_named else URL)
    assert (erased.name, erased.pages, erased.duplicates) == (named, 2, [])
    assert not files_holding(settings.home, "Quinces")


def test_another_page_under_a_near_spelling_stays(store):
    index(store, SITE, page_of("Tea"))
    index(store, SITE, page_of("Milk", url=f"{URL}/index.html"))
    assert forget(URL).pages == 1
    assert bodies(find(store, SITE, "milk").by_keywords) == ["Milk"]


def test_a_dry_run_counts_and_erases_nothing(filled):
    planned = forget(URL, dry_run=True)
    assert filled.page(PAGE)
    assert planned.chunks == forget(URL).chunks > 0


@pytest.mark.parametrize(
    "typed",
    [f" {URL}#top ", "EXAMPLE.org/shop/", "https://ann:pw@example.org/shop", "example.org/moved"],
)
def test_a_url_is_found_as_people_type_it(store, typed):
    index(store, PAGE, page_of("Tea", final_url="http://example.org/moved"))
    assert forget(typed).name == URL


def test_a_file_can_be_forgotten_after_it_is_deleted(store, tmp_path):
    url = (tmp_path / "my report.html").as_uri()
    index(store, Collection.page(url), page_of("Tea", url=url))
    assert forget("./my report.html").name == url


@pytest.mark.parametrize(
    "typed",
    ["", "doc", "example.org", "https://a:secret@example.org/x", "%", "~nobody-x/a", "\udcff"],
)
def test_an_unknown_name_erases_nothing(store, typed):
    index(store, SITE, page_of("Tea"))
    with pytest.raises(UsageError, match="scrapemind list") as error:
        forget(typed)
    assert "secret" not in str(error.value)
    assert store.page(SITE, URL)


@pytest.mark.parametrize("rerun", [lambda: forget(URL), stored], ids=["forget", "list"])
def test_an_interrupted_forget_is_finished_later(filled, settings, monkeypatch, rerun):
    with monkeypatch.context() as patch:
        patch.setattr(forgetting, "finish_erasing", lambda store: 0)
        forget(URL)
    assert cached_answer(filled, "page") is None
    rerun()
    assert not any(files_holding(settings.home, trace) for trace in TRACES)


def test_work_in_flight_does_not_bring_a_forgotten_page_back(settings):
    with Store(settings) as asker:
        asker.put(PAGE, page_of(SECRETS[0]))
        embed(asker, PAGE, WordEmbedder(before_batch=lambda number: forget(URL)))
        cache_answer(asker, "key", answer(SECRETS[0]), [PAGE])
        assert asker.db.value("SELECT count(*) FROM vectors") == 0
    assert not files_holding(settings.home, SECRETS[0])
    assert not (settings.home / "chroma" / PAGE.key).exists()


def test_the_apps_copy_of_an_upload_goes_with_its_page(settings):
    (settings.home / "uploads").mkdir(parents=True)
    kept, gone = (settings.home.resolve() / "uploads" / name for name in ("a.txt", "b.txt"))
    for file in (kept, gone):
        file.write_text("The lease runs for two years.")
    scrapemind.index([str(kept), str(gone)])
    forget(gone.as_uri())
    assert (kept.exists(), gone.exists()) == (True, False)
