"""Whatever happens to a site, a search serves the text that it should, and no other."""

import tempfile

from hypothesis import settings as limits
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from scrapemind.store import forget
from tests.support.server import Reply
from tests.support.site import Site

PATHS = ["/a", "/b", "/c", "/d"]
WORDS = ["apple", "birch", "cedar"]
paths = st.sampled_from(PATHS)


class ChangingSite(RuleBasedStateMachine):
    """Pages that hold the same word are copies of each other."""

    def __init__(self, server, settings, folder):
        super().__init__()
        self.site = Site(server, settings.replace(home=tempfile.mkdtemp(dir=folder)))
        server.pages.clear()
        self.site.page("/", to=PATHS)
        self.online, self.kept, self.barred, self.forgotten = {}, {}, set(), set()
        for path, word in zip(PATHS, ["apple", "apple", "birch", "cedar"], strict=True):
            self.change(path, word)
        self.crawl()

    @rule(path=paths, word=st.sampled_from(WORDS))
    def change(self, path, word):
        self.site.page(path, f"The word is {word}.", like=word)
        self.online[path] = word

    @rule(path=paths, status=st.sampled_from([404, 410]))
    def remove(self, path, status):
        self.site.server.add(path, Reply("", status))
        self.online[path] = None

    @rule(path=paths, fault=st.sampled_from([Reply("", 500), Reply("", 403), Reply("<p></p>")]))
    def fail(self, path, fault):
        self.site.server.add(path, fault)
        self.online.pop(path, None)

    @rule(barred=st.sets(paths, max_size=1))
    def bar(self, barred):
        self.site.text("/robots.txt", "User-agent: *" + "".join(f"\nDisallow: {p}" for p in barred))
        self.barred = barred

    @rule()
    def crawl(self):
        self.site.crawl()
        self._catch_up()

    @rule(everything=st.booleans())
    def refresh(self, everything):
        self.site.age(0 if everything else 15)
        self.site.refresh(everything)
        self._catch_up()

    @precondition(lambda self: not self.barred)
    @rule()
    def refresh_during_an_outage(self):
        pages, self.site.server.pages = self.site.server.pages, {}
        self.site.refresh()
        self.site.server.pages = pages

    @precondition(lambda self: self.kept)
    @rule(data=st.data())
    def forget(self, data):
        path = data.draw(st.sampled_from(sorted(self.kept)))
        forget(self.site.base + path, settings=self.site.settings)
        self.forgotten.add(path)
        del self.kept[path]

    def _catch_up(self):
        known = self.kept | self.online
        self.kept = {p: w for p, w in known.items() if w and p not in self.barred | self.forgotten}

    @invariant()
    def searches_find_what_is_kept(self):
        assert self.site.stored() == {"/", *self.kept}
        for word in WORDS:
            holders, found = {p for p, w in self.kept.items() if w == word}, self.site.found(word)
            assert found <= holders and bool(found) == bool(holders)


def test_a_search_serves_what_is_kept_and_nothing_else(site, tmp_path):
    run_state_machine_as_test(
        lambda: ChangingSite(site.server, site.settings, tmp_path),
        settings=limits(max_examples=15, stateful_step_count=20),
    )
