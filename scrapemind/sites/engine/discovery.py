"""Takes in URLs as a crawl meets them: judges each once, records why, and queues what is due."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from scrapemind import urls
from scrapemind.page_types import host_of, split_locale
from scrapemind.sites.analysis.fingerprints import fingerprint, unpack
from scrapemind.sites.analysis.redaction import is_personal
from scrapemind.sites.engine.frontier import Frontier
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.scope.actions import ACTION, MARKED_ACTION, POSSIBLE_ACTION, hung_on
from scrapemind.sites.scope.robots import Robots
from scrapemind.sites.scope.rules import OUTSIDE, Rules, Ruling
from scrapemind.sites.scope.sitemaps import Listing
from scrapemind.sites.scope.traps import without_noise
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store.crawls import CrawlRun, Entry

ROBOTS = "robots.txt"
MAX_LISTINGS = 500
MAX_FEEDS = 10
URLS_PER_PAGE = 20
"""With `MIN_URLS`, bounds the record: this many URLs for each page of the budget."""
MIN_URLS = 200_000


class Discovery:
    def __init__(
        self, crawl: CrawlState, rules: Rules, run: CrawlRun, summary: CrawlSummary
    ) -> None:
        self.rules, self._crawl, self._run, self._summary = rules, crawl, run, summary
        self.frontier = Frontier(rules.scope, crawl.profiles)
        self.dates: dict[str, str] = {}
        """What this run's sitemaps and feeds give as each page's date."""
        self.overflowed = False
        self.unread_listings: list[str] = []
        self.partial_listings: list[str] = []
        self._hung = defaultdict[str, dict[str, set[Entry]]](dict)
        """The URLs that are another page's and one word, by that word and then by slug."""
        self._feeds = crawl.site.feeds
        self._inbound = inbound_links(crawl)
        self._listings: set[str] = set()

    def begin(self) -> None:
        """Judge the known URLs by today's scope, and queue those that this run is for."""
        for start in filter(None, map(self._crawl.destination, self.rules.scope.seeds)):
            if profile := self._crawl.profiles.get(start.url):
                self.frontier.near.update(unpack(profile.links))
        for entry in list(self._crawl.entries.values()):
            self._judge(entry)
        for seed in self.rules.scope.seeds:
            self.start_at(self.entry(seed))
            if self._run.kind != "retry":
                self.add_listing(f"{urls.origin(seed)}/sitemap.xml")
        if self._run.kind != "retry":
            folders = (root for root in self.rules.roots if root.startswith(urls.WEB))
            for url in [f"{f}sitemap.xml" for f in folders if f.endswith("/")] + self._feeds:
                self.add_listing(url)

    def rescope(self, rules: Rules) -> None:
        self.rules = rules
        self._crawl.site.scope = rules.scope.to_toml()
        self.begin()

    def entry(self, url: str, *, rule: str = "") -> Entry | None:
        """The entry for a URL, made and judged if new. A forgotten or personal URL has none."""
        crawl, scope = self._crawl, self.rules.scope
        page, noise = without_noise(url, scope.lift)
        if noise == "session":  # Its value is a secret, and new with every visit.
            url = re.sub(r"=[^&/?;]*", "=", url)
        if url not in crawl.entries:
            if len(crawl.entries) >= MIN_URLS + URLS_PER_PAGE * scope.max_pages:
                self.overflowed = True
                return None
            personal = scope.redact and url not in scope.seeds and is_personal(url, scope.redact)
            if personal or crawl.is_forgotten(page):
                return None
            new = Entry(url=url, found_at=time.time(), licence=scope.licence, rule=rule)
            crawl.touch(new)
            self._judge(new)
        return self.entry(page, rule=rule) if noise else crawl.entries.get(url)

    def follow(self, links: Iterable[str], *, first_time: bool, from_start: bool) -> None:
        """Take in a page's links. A waiting page moves up each time that its links double."""
        known, frontier = self._crawl.entries, self.frontier
        for link in links:
            entry = known.get(link) or self.entry(link)
            if entry and entry.rule == MARKED_ACTION:  # Here it is a plain link.
                entry.rule = ""
                self._judge(entry)
            if from_start and entry:
                frontier.near.add(fingerprint(entry.url))
                if entry in frontier:
                    self.queue(entry)
            if first_time and entry:
                self._inbound[key := fingerprint(entry.url)] += 1
                if entry in frontier and self._inbound[key].bit_count() == 1:
                    self.queue(entry)

    def leave_alone(self, actions: Iterable[str]) -> None:
        """Record links that their markup calls actions, so that no later run requests them."""
        for link in actions:
            if self.rules.judge(link).rule != OUTSIDE:
                self.entry(link, rule=MARKED_ACTION)

    def start_at(self, entry: Entry | None) -> None:
        """Put a seed, or the page to which one has moved, at the head of the queue."""
        if entry:
            self.frontier.starts.add(entry)
            if entry in self.frontier:
                self.queue(entry)

    def hasten(self, entry: Entry | None) -> None:
        """Have a page read in this run, although it is not due."""
        unread = entry and entry.checked_at < self._run.started_at
        if entry and unread and not self.frontier.attempts[entry] and self._verdict(entry).allowed:
            entry.due_at = min(entry.due_at, self._run.started_at)
            self._crawl.touch(entry)
            self.queue(entry)

    def queue(self, entry: Entry) -> None:
        self.frontier.push(entry, inbound=self.inbound(entry.url), now=time.time())

    def inbound(self, url: str) -> int:
        """How many of the pages read so far link to a URL."""
        return self._inbound[fingerprint(url)]

    def retire(self, entry: Entry) -> None:
        """Take a page out of service, if it is in, and give its place in the budget back."""
        if entry.held:
            self._crawl.retire(entry)
            self._summary.count("gone", entry.url)
            self.frontier.host(entry.url).refund()

    def add_listing(self, url: str) -> None:
        is_new = url not in self._listings and len(self._listings) < MAX_LISTINGS
        if is_new and self.rules.is_harmless(url):
            self._listings.add(url)
            self.frontier.host(url).listings.append(url)

    def add_feeds(self, feeds: Iterable[str]) -> None:
        for feed in feeds:
            ours = host_of(feed) in self.rules.hosts and "comment" not in feed
            if ours and feed not in self._feeds and len(self._feeds) < MAX_FEEDS:
                self._feeds.append(feed)
                self.add_listing(feed)

    def take_listing(self, listing: Listing, base: str) -> None:
        if listing.partial and not listing.failed:
            self.partial_listings.append(base)
        for link in _absolute(listing.sitemaps, base):
            self.add_listing(link)
        for written, date in listing.pages.items():
            for link in _absolute([written], base):
                # A whole site's sitemap would bury the record of a crawl of one folder.
                if self.rules.judge(link).rule != OUTSIDE and (entry := self.entry(link)) and date:
                    self._take_date(entry, date)

    def _take_date(self, entry: Entry, date: str) -> None:
        """The first date given counts: a sitemap and a feed write theirs differently."""
        if entry.url in self.dates:
            return
        self.dates[entry.url] = date
        if entry.read_at >= self._run.started_at:
            entry.listed_date = date
            self._crawl.touch(entry)
        elif date != entry.listed_date:
            self.hasten(entry)

    def take_robots(self, origin: str, robots: Robots) -> None:
        host = self.frontier.host(f"{origin}/")
        host.robots[origin] = robots
        host.pace.crawl_delay = max(host.pace.crawl_delay, robots.crawl_delay)
        for entry in list(self._crawl.entries.values()):
            barred = entry.rule == ROBOTS
            if entry.url.startswith(f"{origin}/") and barred == robots.allows(entry.url):
                self._judge(entry)
        if self._run.kind != "retry" and host.name in self.rules.hosts:
            for link in _absolute(robots.sitemaps, origin):
                self.add_listing(link)

    def hung_word(self, url: str) -> str | None:
        """The word that a URL adds to a known page's, if it might act with the user's rights."""
        if not self.rules.is_wary:
            return None
        page, word = hung_on(url) or ("", None)
        is_seed = not {page, url}.isdisjoint(self.rules.scope.seeds)
        return word if page in self._crawl.entries and not is_seed else None

    def _is_repeated(self, entry: Entry) -> bool:
        """A page has its own subpages, but every page has the same actions, in any language."""
        if not (word := self.hung_word(entry.url)):
            return False
        alike, slug = self._hung[word], split_locale(entry.url)[1]
        earlier = [*alike.values()] if len(alike) == 1 and slug not in alike else []
        alike.setdefault(slug, set()).add(entry)
        for other in set[Entry]().union(*earlier):
            self._judge(other)
        return len(alike) > 1

    def _verdict(self, entry: Entry) -> Ruling:
        if noise := without_noise(entry.url, self.rules.scope.lift)[1]:
            return Ruling(False, noise)
        verdict = self.rules.judge(entry.url)
        if entry.rule == MARKED_ACTION and self.rules.is_wary and verdict.rule != "seed":
            return Ruling(False, MARKED_ACTION)
        if verdict.allowed:
            if self._is_repeated(entry):
                return Ruling(False, POSSIBLE_ACTION)
            held = self._crawl.profiles.get(entry.url)
            if held and (rule := self.rules.excludes(held.url, held.media_type, held.language)):
                return Ruling(False, rule)
            robots = self.frontier.robots(entry.url)
            if not robots.allows(entry.url) if robots else entry.rule == ROBOTS:
                return Ruling(False, ROBOTS)
        return verdict

    def _judge(self, entry: Entry) -> None:
        allowed, rule = self._verdict(entry)
        if not allowed:
            self.frontier.remove(entry)
            if entry.held and rule in (ACTION, POSSIBLE_ACTION):  # A doubt loses no page.
                entry.rule = rule
                self._crawl.touch(entry)
                return
            if (entry.state, entry.rule, entry.checked_at) != ("denied", rule, 0):
                entry.state, entry.rule, entry.reason = "denied", rule, ""
                entry.checked_at = entry.due_at = entry.failures = 0
                self._crawl.touch(entry)
            self.retire(entry)
            return
        if entry.state == "denied" and not entry.checked_at:
            entry.state = "waiting"
        if entry.state != "denied" and entry.rule != rule:  # A page that denied itself says why.
            entry.rule = rule
            self._crawl.touch(entry)
        if self._is_for_this_run(entry) and not self.frontier.attempts[entry]:
            self.queue(entry)

    def _is_for_this_run(self, entry: Entry) -> bool:
        run = self._run
        if run.kind == "retry":
            return entry.failed or entry.found_at >= run.started_at
        in_doubt = entry.state == "missing" or (entry.failures and entry.http_status != 404)
        if run.since and (in_doubt or entry.checked_at < run.since):
            return True
        return entry.due_at <= run.started_at


def inbound_links(crawl: CrawlState) -> Counter[int]:
    """How many of the pages held link to each URL, by the URL's hash."""
    counts: Counter[int] = Counter()
    for profile in crawl.profiles.values():
        counts.update(unpack(profile.links))
    return counts


def _absolute(links: Iterable[str], base: str) -> list[str]:
    return [urls.stored_name(url) for link in links if (url := urls.join(base, link))]
