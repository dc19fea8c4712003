"""Programs that the tests run side by side on one store, and kill."""

import os
import re

from scrapemind.store import Collection, Store, embed, forget
from tests.support.stored import PAGE, SITE, URL, WordEmbedder, find, index, page_of

SECTIONS = 40
DOOMED = f"{URL}/doomed"


def edition(number, **facts):
    """Every section names the edition, and is long enough for two batches in all."""
    filler = " ".join(["and so on"] * 60)
    return page_of(*(f"Tea edition{number} note{n} {filler}" for n in range(SECTIONS)), **facts)


def whole_edition(store, collection):
    """The one edition that a search sees. Raises if it sees a mix, a part or nothing."""
    found = find(store, collection, "tea", limit=5 * SECTIONS)
    matches, near = (
        [h for h in hs if h.chunk.url == URL] for hs in (found.by_keywords, found.by_vector)
    )
    (number,) = {re.search(r"edition(\d+)", hit.passage.text)[1] for hit in matches + near}
    assert len(matches) == SECTIONS
    assert found.complete or collection == SITE
    assert len(near) == SECTIONS or not found.complete
    return int(number)


def write(number):
    with Store() as store:
        for collection in (PAGE, SITE):
            index(store, collection, edition(number))


def read(number):
    with Store() as store:
        for collection in (PAGE, SITE):
            whole_edition(store, collection)


def add_and_forget(number):
    url = f"{DOOMED}/{number}"
    with Store() as store:
        for collection in (Collection.page(url), SITE):
            store.put(collection, page_of(f"Zyxqsecret {number}", url=url))
            embed(store, collection, WordEmbedder())
    forget(url)


def everything(number):
    write(number)
    read(number)
    add_and_forget(number)


def serve(home, job, numbers, ready):
    os.environ["SCRAPEMIND_HOME"] = str(home)
    ready.set()
    for number in numbers:
        job(number)
