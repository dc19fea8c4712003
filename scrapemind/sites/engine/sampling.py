"""Which pages are seen in the browser: a sample of each kind, and all of a kind that needs it."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from scrapemind.page_types import page_type
from scrapemind.sites.analysis.templates import Template
from scrapemind.sites.engine.frontier import Frontier
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.visit import PageTask, Visit
from scrapemind.sites.scope.rules import type_by_suffix
from scrapemind.store.crawls import Entry

SAMPLE = [1, *(2 * 4**n for n in range(10))]
"""The first page of a kind, the second, the 8th, the 32nd and so on. The first is often a list."""
SPOT_CHECKS = SAMPLE[3:]
"""From the 32nd on, a sample is drawn whatever it is built of: a script may go by the URL."""

_Kind = tuple[str, ...]


class Sampling:
    """A kind of page is a type in one area of the site. Its profiles remember what it needs."""

    def __init__(self, crawl: CrawlState, frontier: Frontier, *, enabled: bool) -> None:
        self._crawl, self._frontier, self._enabled = crawl, frontier, enabled
        self._scripted = {self._kind(url) for url, page in crawl.profiles.items() if page.rendered}
        self._met = Counter[_Kind]()
        self._sampled = Counter[_Kind]()
        self._looked: set[str] = set()
        self._spot_checks: set[str] = set()
        self._drawn = 0
        self._familiar = Template()

    def needs_browser(self, url: str) -> bool:
        """Whether the browser has changed the text of a page of this kind."""
        return self._enabled and _is_html(url) and self._kind(url) in self._scripted

    def looks_at(self, url: str) -> bool:
        """Whether the page that is now to be read is to be seen in the browser."""
        if not (self._enabled and _is_html(url)):
            return False
        self._met[kind := self._kind(url)] += 1
        look = kind in self._scripted or self._sampled[kind] < bisect_right(SAMPLE, self._met[kind])
        self._sampled[kind] += look
        if self._met[kind] in SPOT_CHECKS:
            self._spot_checks.add(url)
        return look

    def familiar(self, url: str) -> Template | None:
        """What the browser has left as it was, so that a page that it covers is no sample.

        Once the browser has changed any page of the site, every kind must show for itself.
        """
        is_trusted = self._drawn > 1 and not self._scripted
        return self._familiar if is_trusted and url not in self._spot_checks else None

    def is_still_to_see(self, task: PageTask, visit: Visit) -> bool:
        """Whether a deferred sample holds something that the browser has not met."""
        if not (task.deferred and visit.page.render_skipped):
            return False
        familiar = self.familiar(task.url)
        return not (familiar and familiar.covers(visit.template))

    def learn(self, task: PageTask, visit: Visit) -> list[Entry]:
        """Take in a reading. Returns the pages whose copies it shows to be unsafe without one."""
        url, kind = visit.page.url, self._kind(visit.page.url)
        if task.look and not (visit.outcome == "read" and visit.page.rendered):
            self._sampled[self._kind(task.url)] -= 1  # It showed nothing, so the next page must.
        if visit.outcome != "read":
            return []
        if visit.page.rendered:
            self._drawn += 1
            self._familiar |= self._lesson(visit)
        if visit.page.rendered or (task.look and not (task.familiar or visit.page.render_skipped)):
            self._looked.add(url)
        suspects = [url]
        if visit.page.render_changed and kind not in self._scripted:
            self._scripted.add(kind)
            suspects = [other for other in self._crawl.profiles if self._kind(other) == kind]
        return [self._crawl.entries[other] for other in suspects if self._is_unseen(other)]

    def _lesson(self, visit: Visit) -> Template:
        """A drawing that was cut short lists no files, but an earlier one of its code has."""
        is_cut_short = visit.page.render_aborted or visit.page.status != "ok"
        if is_cut_short and visit.template.code <= self._familiar.code:
            return replace(visit.template, sought=frozenset())
        return visit.template

    def _is_unseen(self, url: str) -> bool:
        profile = self._crawl.profiles.get(url)
        is_html = bool(profile and "html" in profile.media_type)
        return is_html and url not in self._looked and self.needs_browser(url)

    def _kind(self, url: str) -> _Kind:
        return (page_type(url), *self._frontier.area(url))


def _is_html(url: str) -> bool:
    return type_by_suffix(url) == "html"
