"""What each visit does to a site's record: a page is stored, confirmed, kept stale or removed."""

import re
import time
from collections import defaultdict
from dataclasses import replace

from scrapemind.freshness import schedule
from scrapemind.page import Page
from scrapemind.page_types import host_of, page_type
from scrapemind.sites.analysis.fingerprints import fingerprint, unpack
from scrapemind.sites.engine.discovery import Discovery, inbound_links
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.visit import Visit
from scrapemind.sites.scope.actions import ACTION, POSSIBLE_ACTION
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store.crawls import Entry, Profile, State

MASS_LOSS = 10
"""Pages. Losing more than this, and over half of a site, looks like an outage."""
GRACE_DAYS = 7
NOTICE_WORDS = 150
"""A page that halves to less than this may be a notice of an outage, in any language."""

_OUTSIDE_THE_HASH = ("links", "canonical", "alternates", "updated")
_SIGN_IN = re.compile(r"\b((log|sign)[-_]?(in|on)|o?auth(orize|2)?|sso|saml)\b", re.IGNORECASE)


class Outcomes:
    def __init__(self, crawl: CrawlState, discovery: Discovery, summary: CrawlSummary) -> None:
        self._crawl, self._discovery, self._summary = crawl, discovery, summary
        self._held_before = len(crawl.profiles)
        self._confirmed: set[Entry] = set()
        self.readings: dict[Entry, str] = {}
        """Each page that this run has read: `new`, `changed` or `unchanged`."""
        self._alive: set[str] = set()
        self._shrunk: dict[Entry, Visit] = {}
        self.missing: dict[Entry, State] = {}
        """Pages that have vanished or moved, and what each becomes if that proves true."""
        self.failed: set[Entry] = set()

    def is_alive(self, host: str) -> bool:
        """Whether a host gave a page in this run. One without a seed goes by the others."""
        seeded = host in map(host_of, self._discovery.rules.scope.seeds)
        return host in self._alive if seeded else bool(self._alive)

    def record(self, entry: Entry, visit: Visit) -> None:
        page = visit.page
        self._summary.count_render(page)
        if entry in self._confirmed:  # A redirect brought the same page first.
            return
        from_start = entry in self._discovery.frontier.starts
        self._discovery.follow(visit.links, first_time=not entry.held, from_start=from_start)
        self._discovery.leave_alone(visit.actions)
        if visit.outcome == "failed":
            self.fail(entry, page.problem or "", page.reason or "", page.http_status)
        elif visit.outcome == "gone":
            self._vanish(entry, page, "gone")
        elif page.url != entry.url:
            self._redirect(entry, visit)
        elif visit.outcome == "denied" and entry.held and entry.access == "credentials":
            entry.rule = visit.rule  # It may be what a stranger is shown in the page's place.
            self._vanish(entry, replace(page, reason=f'It is denied as "{visit.rule}".'), "denied")
        elif _has_shrunk(visit, self._crawl.profiles.get(entry.url)):
            self._shrunk[entry] = visit
            self._hasten_seeds()
        else:
            self._arrive(entry, visit)

    def read_again(self, entry: Entry) -> None:
        """Queue a page whose copy is in doubt. It stays due if the run ends first."""
        self._confirmed.discard(entry)
        self._discovery.frontier.attempts.pop(entry, None)
        entry.etag, entry.last_modified, entry.due_at = "", "", 0
        self._crawl.touch(entry)
        if entry.rule not in (ACTION, POSSIBLE_ACTION):
            self._discovery.queue(entry)

    def _arrive(self, entry: Entry, visit: Visit) -> None:
        page, before = visit.page, self._crawl.profiles.get(entry.url)
        self._discovery.add_feeds(page.feeds)
        if visit.outcome == "later":
            self._discovery.frontier.slow.add(entry)
            self._discovery.frontier.attempts.pop(entry, None)
            self._discovery.queue(entry)
            return
        self._confirmed.add(entry)
        self._alive.add(host_of(entry.url))
        self._discovery.frontier.remove(entry)
        self._check(entry, "stored", page.http_status)
        entry.access = page.access
        if visit.outcome == "denied":
            entry.state, entry.rule = "denied", visit.rule
            self._discovery.retire(entry)
        else:
            self._keep(entry, visit, before)
        entry.due_at += schedule.interval(
            entry.target, watched=entry.checked_at - entry.found_at, changes=entry.changes
        )

    def _keep(self, entry: Entry, visit: Visit, before: Profile | None) -> None:
        page, prepared, profile = visit.page, visit.prepared, visit.profile
        entry.rule = self._discovery.rules.judge(entry.url).rule
        entry.read_at = page.fetched_at.timestamp()
        entry.listed_date = self._discovery.dates.get(entry.url, entry.listed_date)
        if profile:
            entry.etag, entry.last_modified = page.etag, page.last_modified
        content_hash = visit.content_hash or entry.content_hash
        if not entry.held:
            self.readings[entry] = "new"
            self._discovery.frontier.host(entry.url).spend()
            self._discovery.frontier.count_taken(entry)
        elif self.readings.get(entry, "unchanged") == "unchanged":
            changed = content_hash != entry.content_hash
            self.readings[entry] = "changed" if changed else "unchanged"
            entry.changes += changed
        entry.held, entry.content_hash = True, content_hash
        if prepared and profile:
            self._crawl.put(prepared, profile)
        else:
            self._crawl.confirm(entry)
            if before and profile:
                named = {name: getattr(profile, name) for name in _OUTSIDE_THE_HASH}
                self._crawl.describe(replace(before, **named))
        if before and before.page_type == "changelog":
            self._hasten_new_links(visit.links, set(unpack(before.links)))

    def _hasten_new_links(self, links: list[str], old: set[int]) -> None:
        for entry in map(self._discovery.entry, links):
            if entry and fingerprint(entry.url) not in old:
                self._discovery.hasten(entry)

    def _redirect(self, entry: Entry, visit: Visit) -> None:
        page = visit.page
        target = self._discovery.entry(page.url)
        if entry in self._discovery.frontier.starts:
            self._discovery.start_at(target)
        moved = "?" not in page.url and self._discovery.rules.judge(page.url).allowed
        if (
            entry.held
            and not moved
            and _SIGN_IN.search(page.url)
            and not _SIGN_IN.search(entry.url)
        ):
            reason = f"The page now redirects to a sign-in form, {page.url}. Pass your cookies."
            self.fail(entry, "wall", reason, page.http_status)
            return
        where = target.url if target else "a URL that is kept off the record"
        self._vanish(entry, replace(page, reason=f"It redirects to {where}."), "redirect")
        entry.leads_to = target.url if target else ""
        if target and visit.outcome != "redirect" and target not in self._confirmed:
            self._arrive(target, visit)
        else:
            self._discovery.hasten(target)

    def _vanish(self, entry: Entry, page: Page, becomes: State) -> None:
        """A page that is held answers on until the run shows that the site is still there."""
        if not entry.held:
            if becomes == "gone" and not entry.content_hash:  # A broken link.
                self.fail(entry, "http", page.reason or "", page.http_status)
            else:
                self._check(entry, becomes, page.http_status, page.reason or "")
            entry.due_at = entry.checked_at + entry.target
            return
        since = entry.missing_since or time.time()
        self.fail(entry, "http", page.reason or "", page.http_status)
        entry.state, entry.missing_since = "missing", since
        self.missing[entry] = becomes
        self._hasten_seeds()

    def _hasten_seeds(self) -> None:
        """They tell a page's fate from the whole site's."""
        for seed in self._discovery.rules.scope.seeds:
            self._discovery.hasten(self._discovery.entry(seed))

    def fail(self, entry: Entry, problem: str, reason: str, http_status: int | None) -> None:
        failures = entry.failures + (entry not in self.failed)
        self._check(entry, "failed", http_status, reason)
        self.failed.add(entry)
        entry.problem, entry.failures = problem, failures
        entry.due_at += schedule.retry_interval(entry.target, failures=failures)
        if entry.held:
            self._crawl.mark_stale(entry)

    def _check(self, entry: Entry, state: State, http_status: int | None, reason: str = "") -> None:
        scope = self._discovery.rules.scope
        entry.state, entry.http_status, entry.reason = state, http_status, reason
        entry.problem, entry.leads_to, entry.licence = "", "", scope.licence
        entry.checked_at = entry.due_at = time.time()
        entry.target = schedule.target(page_type(entry.url), scope.refresh)
        entry.failures = entry.missing_since = 0
        self.failed.discard(entry)
        self.missing.pop(entry, None)
        self._crawl.touch(entry)

    def take_shrunk(self) -> list[str]:
        """Store the pages that shrank, except on hosts that gave one text for every URL.

        Returns those hosts.
        """
        shrunk = {e: v for e, v in self._shrunk.items() if e not in self._confirmed}
        texts = defaultdict(list)
        for entry in self._confirmed:
            texts[host_of(entry.url)].append(entry.content_hash)
        for entry, visit in shrunk.items():
            texts[host_of(entry.url)].append(visit.content_hash)
        alike = {host for host, given in texts.items() if len(given) > len(set(given)) == 1}
        down = alike.intersection(host_of(entry.url) for entry in shrunk)
        for entry, visit in shrunk.items():
            if host_of(entry.url) in down:
                self.fail(entry, "empty", "The site shows one notice on every page.", None)
            else:
                self._arrive(entry, visit)
        return sorted(down)

    def mark_broken_links(self) -> None:
        """A page that is gone counts as a failure for as long as another links to it."""
        gone = [entry for entry in self._crawl.entries.values() if entry.state == "gone"]
        inbound = inbound_links(self._crawl) if gone else {}
        for entry in gone:
            cause = "http" if entry.http_status in (404, 410) else "soft_404"
            if entry.problem != (problem := cause if fingerprint(entry.url) in inbound else ""):
                entry.problem = problem
                self._crawl.touch(entry)

    def remove_missing(self) -> int:
        """Take the vanished pages out of service, unless that looks like an outage.

        Returns how many are spared. A site that has moved its pages has new ones to show for it.
        """
        lost = sum(entry.state == "missing" for entry in self._crawl.entries.values())
        new = sum(change == "new" for change in self.readings.values())
        funnelled = new <= 1 < lost == self._held_before  # As when all redirect to one notice.
        outage = funnelled or lost - new > max(MASS_LOSS, self._held_before / 2)
        long_ago = time.time() - GRACE_DAYS * 86_400
        for entry, becomes in list(self.missing.items()):
            if self.is_alive(host_of(entry.url)) and (not outage or entry.missing_since < long_ago):
                leads_to = entry.leads_to
                self._check(entry, becomes, entry.http_status, entry.reason)
                entry.leads_to, entry.due_at = leads_to, entry.due_at + entry.target
                self._discovery.retire(entry)
        return len(self.missing)


def _has_shrunk(visit: Visit, before: Profile | None) -> bool:
    now = visit.prepared and visit.profile
    return bool(now and before and now.words < min(NOTICE_WORDS, before.words / 2))
