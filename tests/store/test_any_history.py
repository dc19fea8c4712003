"""Whatever is done to a site, in whatever order, it serves just the text that it should."""

import tempfile

from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from scrapemind.settings import Settings
from scrapemind.store import Store, embed, forget, search
from scrapemind.store.versions import UNNEEDED
from tests.support.stored import SITE, URL, WordEmbedder, bodies, files_holding, find, page_of

urls = st.sampled_from([f"{URL}/{name}" for name in "abc"])
texts = st.lists(st.sampled_from([f"Tea zq{n}x." for n in range(4)]), min_size=1, max_size=2)


class Site(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.store = Store(Settings(home=self.folder.name, keep_versions=2))
        self.served, self.kept, self.behind, self.forgotten = {}, {}, {}, set()

    def teardown(self):
        self.store.close()
        self.folder.cleanup()

    def withdraw(self, url):
        self.served.pop(url, None)
        self.behind = {a: b for a, b in self.behind.items() if url not in (a, b)}

    @rule(url=urls, paragraphs=texts)
    def put(self, url, paragraphs):
        self.store.put(SITE, page_of(*paragraphs, url=url))
        if url not in self.forgotten and self.served.get(url) != paragraphs:
            self.withdraw(url)
            self.served[url] = paragraphs
            self.kept[url] = [*self.kept.get(url, [])[-1:], paragraphs]

    @rule(url=urls)
    def fail(self, url):
        self.store.note_failure(SITE, page_of(url=url, status="unreadable"))

    @rule(url=urls)
    def retire(self, url):
        assert self.store.retire(SITE, url, "gone") == (url in self.served)
        self.withdraw(url)

    @rule(url=urls, keeper=urls)
    def hide(self, url, keeper):
        self.store.hide(SITE, url, behind=keeper)
        if url != keeper and {url, keeper} <= self.served.keys():
            self.behind = {a: keeper if b == url else b for a, b in self.behind.items()}
            self.behind[url] = keeper
            self.behind.pop(keeper, None)

    @rule(url=urls)
    def forget(self, url):
        if self.kept.pop(url, None):
            forget(url, settings=self.store.settings)
            self.withdraw(url)
            self.forgotten.add(url)
            kept = str(self.kept)
            for word in (f"zq{n}x" for n in range(4)):
                assert bool(files_holding(self.store.settings.home, word)) == (word in kept)

    @rule()
    def embed_and_ask(self):
        embed(self.store, SITE, WordEmbedder())
        self.check(find(self.store, SITE, "tea").by_vector)

    @invariant()
    def keywords_and_vectors_follow_the_pages(self):
        found = search(self.store, SITE, "tea")
        self.check(found.by_keywords)
        assert sum(found.term_counts.values()) == found.passages == len(found.by_keywords)
        assert not self.store.db.value(f"SELECT 1 FROM vectors WHERE {UNNEEDED}")

    def check(self, hits):
        shown = sorted(zip((hit.chunk.url for hit in hits), bodies(hits), strict=True))
        pages = [(url, page) for url, page in self.served.items() if url not in self.behind]
        assert shown == sorted((url, text) for url, page in pages for text in page)


Site.TestCase.settings = hypothesis_settings(max_examples=25, stateful_step_count=30)
TestSite = Site.TestCase
