"""The loop of a run: start what the hosts' manners allow, and record what comes back."""

import logging
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from scrapemind import urls
from scrapemind.errors import ScrapeMindError
from scrapemind.progress import Progress, Step
from scrapemind.reading.http.response import Validators
from scrapemind.sites.analysis.boilerplate import repeated_blocks
from scrapemind.sites.analysis.fingerprints import pack
from scrapemind.sites.engine import visit
from scrapemind.sites.engine.discovery import Discovery
from scrapemind.sites.engine.frontier import Host
from scrapemind.sites.engine.outcomes import Outcomes
from scrapemind.sites.engine.pacing import UNPACED_CONCURRENCY, is_overloaded
from scrapemind.sites.engine.sampling import Sampling
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.visit import PageTask, Visit, VisitConfig
from scrapemind.sites.engine.workers import Workers
from scrapemind.sites.scope.robots import Robots
from scrapemind.sites.scope.sitemaps import Listing
from scrapemind.store.crawls import Entry
from scrapemind.text.humanize import time_left

log = logging.getLogger(__name__)

ATTEMPTS = 3
TICK = 0.1
FIRST_GUESS = 32
"""Pages after which boilerplate is guessed, so that few have to be split again at the end."""


class Coordinator:
    def __init__(
        self,
        config: VisitConfig,
        workers: Workers,
        crawl: CrawlState,
        discovery: Discovery,
        outcomes: Outcomes,
    ) -> None:
        self._config, self._workers, self._crawl = config, workers, crawl
        self._discovery, self._outcomes = discovery, outcomes
        self._frontier = discovery.frontier
        self._sampling = Sampling(
            crawl, self._frontier, enabled=config.rules.scope.render == "auto"
        )
        self._flying: dict[Future[Any], tuple[Host, Callable[[Future[Any]], None]]] = {}
        self._landed: SimpleQueue[Future[Any]] = SimpleQueue()
        self._attempts: Counter[str] = Counter()
        """At robots.txt, by origin, and at listings. The frontier counts those at pages."""
        self._to_see = defaultdict[str, deque[Callable[[], None]]](deque)
        """Samples, by host. They take turns, since each may show that the next is not needed."""
        self._seeing: Future[Visit] | None = None
        self._started = self._reported = time.monotonic()
        self._visited = self._read = 0
        self._guess_at = 0 if crawl.profiles else FIRST_GUESS
        self.seeds_only = False
        """For a dry run."""

    def drain(self, stop: threading.Event, progress: Progress) -> None:
        """Work until the queue is empty, every host has been halted, or `stop` is set."""
        self._config = replace(self._config, rules=self._discovery.rules)
        while not stop.is_set():
            pause = self._launch()
            if pause is None and not self._flying:
                break
            self._crawl.flush_if_due()
            try:
                self._land(self._landed.get(timeout=min(pause or TICK, TICK)))
                while True:
                    self._land(self._landed.get_nowait())
            except Empty:
                self._workers.check()
            if time.monotonic() - self._reported > TICK:
                self._report(progress)
        self._report(progress)

    def _launch(self) -> float | None:
        """Start all that may start. Returns the seconds until more may, if any is waiting."""
        pauses = []
        hosts = list(self._frontier.hosts.values())
        if not self.seeds_only:
            at_once = sum(1 if host.pace.delay else UNPACED_CONCURRENCY for host in hosts)
            # Pages that are held count only once they prove changed: a 304 is no work.
            new = sum(min(len(host.new), max(0, host.budget)) for host in hosts)
            self._workers.expect(min(new + self._read, self._frontier.remaining()), at_once=at_once)
        for host in sorted(hosts, key=lambda host: host.pace.ready_at):
            while host.pace.has_room and not host.alone and (start := self._next(host)):
                if (pause := host.pace.ready_at - time.monotonic()) > 0:
                    pauses.append(pause)
                if pause > 0 or len(self._flying) >= self._workers.capacity:
                    break
                start()
        return min(pauses, default=None)

    def _next(self, host: Host) -> Callable[[], None] | None:
        if (samples := self._to_see[host.name]) and self._seeing not in self._flying:
            return lambda: samples.popleft()()
        entry = self._frontier.best(host)
        if entry and self.seeds_only and entry not in self._frontier.starts:
            entry = None
        url = host.listings[0] if host.listings else entry.url if entry else None
        if url is None:
            return None
        robots = self._frontier.robots(url)
        if robots is None:
            return None if host.pace.busy else partial(self._ask_robots, host, urls.origin(url))
        if host.listings or not entry:
            return partial(self._ask_listing, host, robots)
        # A retry goes alone: that is gentler, and a page that crashes its worker harms no other.
        # What may be an action waits too, since the pages in flight may show that it is one.
        if host.pace.busy and (self._frontier.attempts[entry] or self._discovery.hung_word(url)):
            return None
        return partial(self._ask_page, host, entry, robots)

    def _submit(
        self, host: Host, then: Callable[[Future[Any]], None], fn: Callable[..., Any], *args: object
    ) -> None:
        self._await(host, then, self._workers.submit(fn, self._config, *args))

    def _await(self, host: Host, then: Callable[[Future[Any]], None], future: Future[Any]) -> None:
        host.pace.busy += 1
        self._flying[future] = host, then
        future.add_done_callback(self._landed.put)

    def _land(self, future: Future[Any]) -> None:
        host, then = self._flying.pop(future)
        host.pace.busy -= 1
        host.alone = False
        then(future)

    def _ask_robots(self, host: Host, origin: str) -> None:
        host.alone = True
        self._attempts[origin] += 1
        self._submit(host, partial(self._got_robots, host, origin), visit.visit_robots, origin)

    def _got_robots(self, host: Host, origin: str, future: Future[Robots]) -> None:
        robots = _result(future) or Robots(fault="A worker failed while it read robots.txt.")
        if not robots.fault:
            self._discovery.take_robots(origin, robots)
        elif self._attempts[origin] == ATTEMPTS:
            host.robots[origin] = robots
            return
        host.pace.answered(
            time.monotonic(), 0, strained=bool(robots.fault), retry_after=robots.retry_after
        )

    def _ask_listing(self, host: Host, robots: Robots) -> None:
        url = host.listings.popleft()
        if not robots.fault and robots.allows(url):
            host.alone = True  # Which date counts must not depend on which listing is quicker.
            self._attempts[url] += 1
            self._submit(
                host, partial(self._got_listing, host, url), visit.visit_listing, url, robots
            )

    def _got_listing(self, host: Host, url: str, future: Future[Listing]) -> None:
        listing, unread = _result(future) or Listing(failed=True), self._discovery.unread_listings
        self._discovery.take_listing(listing, url)
        # Hundreds of broken sitemaps must not hold up the pages.
        busy = listing.failed and len(unread) < ATTEMPTS
        host.pace.answered(time.monotonic(), 0, strained=busy, retry_after=listing.retry_after)
        if busy and self._attempts[url] < ATTEMPTS:
            host.listings.appendleft(url)
        elif listing.failed:
            unread.append(url)

    def _ask_page(self, host: Host, entry: Entry, robots: Robots) -> None:
        self._frontier.remove(entry)
        host.alone = bool(self._frontier.attempts[entry]) and not robots.fault
        self._frontier.attempts[entry] += 1
        if robots.fault:
            self._outcomes.fail(entry, "network", robots.fault, robots.http_status)
            return
        task = self._task(entry, robots, look=self._sampling.looks_at(entry.url))
        task = replace(task, deferred=task.sample and self._workers.is_spread)
        if reserved := not entry.held:
            host.reserve()
        then = partial(self._got_page, host, entry, task, reserved)
        self._submit(host, then, visit.visit_page, task)

    def _see_sample(self, host: Host, entry: Entry, robots: Robots, reserved: bool) -> None:
        task = self._task(entry, robots, look=True)
        self._seeing = self._workers.submit_sample(visit.visit_page, self._config, task)
        self._await(host, partial(self._got_page, host, entry, task, reserved), self._seeing)

    def _task(self, entry: Entry, robots: Robots, *, look: bool) -> PageTask:
        last_try, slow = self._frontier.attempts[entry] == ATTEMPTS, entry in self._frontier.slow
        task = PageTask(entry.url, robots, last_try=last_try, slow=slow, look=look)
        needs_browser = self._sampling.needs_browser(entry.url)
        if look and not needs_browser:
            task = replace(task, sample=True, familiar=self._sampling.familiar(entry.url))
        if profile := self._crawl.profiles.get(entry.url):
            known = Validators(entry.url, entry.etag, entry.last_modified)
            task = replace(
                task,
                known=None if needs_browser else known,
                content_hash=entry.content_hash,
                roles=profile.roles,
                words=profile.words,
            )
        return task

    def _got_page(
        self, host: Host, entry: Entry, task: PageTask, reserved: bool, future: Future[Visit]
    ) -> None:
        attempts, known_broken = self._frontier.attempts[entry], bool(entry.failures)
        result = _result(future) or visit.crashed(entry.url)
        page, failed = result.page, result.outcome == "failed"
        log.debug("%s: %s %s", entry.url, result.outcome, result.rule or page.problem or "")
        busy = failed and is_overloaded(page)
        now = time.monotonic()
        host.pace.answered(now, result.seconds, strained=busy, retry_after=page.retry_after)
        if not busy and self._sampling.is_still_to_see(task, result):
            see = partial(self._see_sample, host, entry, task.robots, reserved)
            self._to_see[host.name].append(see)
            return
        if reserved:
            host.refund()
        self._outcomes.record(entry, result)
        for unseen in self._sampling.learn(task, result):
            self._outcomes.read_again(unseen)
        self._read += result.outcome == "read"
        if failed and attempts < ATTEMPTS and (busy or page.problem in ("cut_short", None)):
            self._discovery.queue(entry)
        if attempts == 1:
            self._visited += 1
            alive = self._outcomes.is_alive(host.name)
            blocked = failed and (page.problem == "wall" or page.http_status == 403)
            if not (known_broken and alive):  # That says nothing new about a site that is well.
                host.pace.count(error=busy or blocked or (entry.state == "missing" and not alive))
        self._guess_boilerplate()

    def _guess_boilerplate(self) -> None:
        if len(self._crawl.profiles) == self._guess_at:
            self._guess_at *= 8
            guess = repeated_blocks(self._crawl.profiles.values())
            self._config = replace(self._config, boilerplate=pack(guess))

    def _report(self, progress: Progress) -> None:
        self._reported = time.monotonic()
        left = self._frontier.remaining() + len(self._flying) + sum(map(len, self._to_see.values()))
        rate = self._visited / max(self._reported - self._started, 1e-3)
        detail = f"{rate:.1f} pages/s"
        if rate and left:
            detail += f", {time_left(left / rate)}"
        progress(Step("crawl", detail, self._visited, self._visited + left))


def _result(future: Future[Any]) -> Any:
    """None if the work crashed: one bad page never stops a crawl."""
    if future.cancelled():
        return None
    if isinstance(error := future.exception(), ScrapeMindError):
        raise error
    if error:
        log.info("A worker failed", exc_info=error)
        return None
    return future.result()
