"""The queue: which request comes next, within each host's manners and budget."""

import heapq
import re
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from math import log2

from scrapemind import urls
from scrapemind.page_types import PRIORITY, host_of, page_type
from scrapemind.sites.analysis.fingerprints import fingerprint
from scrapemind.sites.analysis.locales import product_area
from scrapemind.sites.engine.pacing import Pace
from scrapemind.sites.scope.definition import Scope
from scrapemind.sites.scope.robots import Robots
from scrapemind.sites.scope.rules import folder_of, type_by_suffix
from scrapemind.store.crawls import Entry

SEED, NEAR, RETRY, SECOND_QUEUE = 1000, 200, -10, -100
CROWD, CROWDED = 8, -0.5
"""An area of the site sinks by `CROWDED` at this many pages, and again each time they double."""
REQUESTS_PER_PAGE = 3
"""New URLs tried for each page of the budget, since broken and noindex pages spend none."""

_LIKELY_COPY = re.compile(r"\?|/(print|amp|printable)([/.]|$)")
_Heap = list[tuple[float, int, Entry]]


def priority(entry: Entry, *, inbound: int, now: float) -> float:
    """Its type, plus its need of freshness and its rank by links, less the risk of a copy."""
    need = min(1, (now - entry.read_at) / entry.target / 2) if entry.held else 1
    rank = min(1, log2(1 + inbound) / 8)
    risk = 0.5 * bool(_LIKELY_COPY.search(entry.url))
    return PRIORITY[page_type(entry.url)] + need + rank - risk


@dataclass(slots=True)
class Host:
    """One host's queue. Only its own methods change its budget."""

    name: str
    pace: Pace
    budget: int
    """New pages that may still be taken, less those in flight."""
    tries: int
    held: _Heap = field(default_factory=list)
    new: _Heap = field(default_factory=list)
    listings: deque[str] = field(default_factory=deque)
    robots: dict[str, Robots] = field(default_factory=dict)
    alone: bool = False
    """What is in flight must end before anything else starts."""

    @property
    def takes_new(self) -> bool:
        return self.budget > 0 and self.tries > 0

    def reserve(self) -> None:
        """Hold a place while a new URL is in flight."""
        self.budget -= 1
        self.tries -= 1

    def spend(self) -> None:
        """Give a place to a page that is now stored."""
        self.budget -= 1

    def refund(self) -> None:
        """Take back a place that was reserved or spent."""
        self.budget += 1


class Frontier:
    def __init__(self, scope: Scope, held: Iterable[str]) -> None:
        self._scope, self._root = scope, folder_of(scope.seeds[0])
        self._areas: dict[str, tuple[str, str]] = {}
        self._taken = Counter(map(self.area, held))
        self._held = Counter(host for host, _ in self._taken.elements())
        self._order = count()
        self._queued: dict[Entry, float] = {}
        """Each entry's score, apart from the crowding of its area."""
        self.hosts: dict[str, Host] = {}
        self.attempts: Counter[Entry] = Counter()
        self.starts: set[Entry] = set()
        self.near: set[int] = set()
        """The hashes of the URLs that a start page links to."""
        self.slow: set[Entry] = set()
        """The second queue."""

    def host(self, url: str) -> Host:
        name = host_of(url)
        if name not in self.hosts:
            budget = self._scope.max_pages - self._held[name]
            tries = REQUESTS_PER_PAGE * budget + 100
            self.hosts[name] = Host(name, Pace(self._scope.delay), budget, tries)
        return self.hosts[name]

    def area(self, url: str) -> tuple[str, str]:
        """Its host, and its first folder below the crawl's."""
        if url not in self._areas:
            self._areas[url] = host_of(url), product_area(url, self._root)
        return self._areas[url]

    def count_taken(self, entry: Entry) -> None:
        self._taken[self.area(entry.url)] += 1

    def __contains__(self, entry: Entry) -> bool:
        return entry in self._queued

    def __len__(self) -> int:
        return len(self._queued)

    def push(self, entry: Entry, *, inbound: int, now: float) -> None:
        """Queue an entry, or move it to the place that it now deserves."""
        if type_by_suffix(entry.url) in ("pdf", "office", "image", "audio", "video"):
            self.slow.add(entry)
        score = priority(entry, inbound=inbound, now=now)
        score += SEED * (entry in self.starts) + SECOND_QUEUE * (entry in self.slow)
        score += NEAR * (fingerprint(entry.url) in self.near) + RETRY * bool(entry.failures)
        self._queued[entry] = score
        host = self.host(entry.url)
        heapq.heappush(
            host.held if entry.held else host.new, (-self._score(entry), next(self._order), entry)
        )

    def _score(self, entry: Entry) -> float:
        """So that no one folder uses up the budget."""
        doublings = 0 if entry.held else (self._taken[self.area(entry.url)] // CROWD).bit_length()
        return self._queued[entry] + CROWDED * doublings

    def remove(self, entry: Entry) -> None:
        self._queued.pop(entry, None)

    def best(self, host: Host) -> Entry | None:
        """The host's next entry, of those that its budget allows."""
        heaps = [host.held, host.new] if host.takes_new else [host.held]
        for heap in heaps:
            self._settle(heap)
        tops = [heap[0] for heap in heaps if heap]
        return min(tops)[2] if tops else None

    def _settle(self, heap: _Heap) -> None:
        """Drop from the top what has left the queue, and move down what has sunk since it came."""
        while heap:
            place, order, entry = heap[0]
            if entry not in self._queued:
                heapq.heappop(heap)
            elif place != -self._score(entry):
                heapq.heapreplace(heap, (-self._score(entry), order, entry))
            else:
                return

    def robots(self, url: str) -> Robots | None:
        host = self.hosts.get(host_of(url))
        return host.robots.get(urls.origin(url)) if host else None

    def in_order(self) -> list[Entry]:
        """All that is queued and within the budget, best first."""
        room = {name: host.budget for name, host in self.hosts.items()}
        chosen = []
        for entry in sorted(self._queued, key=self._score, reverse=True):
            room[host_of(entry.url)] -= not entry.held
            if entry.held or room[host_of(entry.url)] >= 0:
                chosen.append(entry)
        return chosen

    def remaining(self) -> int:
        """About how many more requests the run will make."""
        room = sum(len(host.held) + max(0, host.budget) for host in self.hosts.values())
        return min(len(self), room)
