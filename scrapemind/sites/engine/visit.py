"""The work on one URL, from the request to rows ready for the store. It runs on any worker."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from scrapemind import urls
from scrapemind.freshness.readings import failure_of, is_gone
from scrapemind.page import Page
from scrapemind.reading.http.response import ReadError, Response, Validators
from scrapemind.settings import Settings
from scrapemind.sites.analysis.boilerplate import demoted_blocks
from scrapemind.sites.analysis.fingerprints import unpack
from scrapemind.sites.analysis.quality import is_placeholder, profile_of, without_boilerplate
from scrapemind.sites.analysis.redaction import redact
from scrapemind.sites.analysis.scripted import says_otherwise
from scrapemind.sites.analysis.templates import (
    Template,
    names_in_rules,
    names_in_script,
    template_of,
)
from scrapemind.sites.engine.readers import RunReaders
from scrapemind.sites.scope.robots import Robots
from scrapemind.sites.scope.rules import Rules, type_by_header
from scrapemind.sites.scope.sitemaps import Listing, parse_listing
from scrapemind.sites.scope.traps import without_noise
from scrapemind.store.crawls import Profile
from scrapemind.store.prepared import Prepared, prepare

Outcome = Literal["read", "unchanged", "denied", "redirect", "gone", "failed", "later"]

WORTH_COMPARING = 2
"""Seconds. Under a longer Crawl-delay, to render every page costs little more than the wait."""


@dataclass(frozen=True, slots=True)
class VisitConfig:
    """What all the visits of one run share."""

    readers: RunReaders
    rules: Rules
    boilerplate: bytes


@dataclass(frozen=True, slots=True)
class PageTask:
    url: str
    robots: Robots
    known: Validators | None = None
    content_hash: str = ""
    """That of the copy held, if there is one."""
    roles: str = ""
    """Of its blocks. What counts as the main content is no part of the hash."""
    words: int = 0
    last_try: bool = False
    """A page that is cut short again is taken as far as it goes."""
    slow: bool = False
    """From the second queue, so OCR and transcription may run."""
    look: bool = False
    """It is seen in the browser if it has scripts or style sheets, and not only if it must be."""
    sample: bool = False
    """The look is to find out whether its kind needs the browser."""
    familiar: Template | None = None
    """A sample that this covers is not looked at."""
    deferred: bool = False
    """A sample that is only measured. If it has to be seen, that is a task of its own."""


@dataclass(slots=True)
class Visit:
    outcome: Outcome
    page: Page
    """Without content. Its `url` is where the redirects ended."""
    seconds: float = 0
    rule: str = ""
    content_hash: str = ""
    """Of a page that was read."""
    links: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    """The links that are left alone, because their markup says that they do something."""
    template: Template = field(default_factory=Template)
    """Of a page that was offered as a sample."""
    profile: Profile | None = None
    prepared: Prepared | None = None


def visit_page(config: VisitConfig, task: PageTask) -> Visit:
    scope = config.rules.scope
    started = time.monotonic()
    template = Template()

    def is_novel(response: Response) -> bool:
        nonlocal template
        template = template_of(response.text, response.url)
        return not (task.deferred or (task.familiar and task.familiar.covers(template)))

    page = _read(config, task, is_novel if task.sample else None)
    seconds = time.monotonic() - started - page.render_seconds
    if task.sample and page.rendered:
        template |= Template(sought=_sought_by_files(config, task, page))
    if task.sample and page.render_changed and task.robots.crawl_delay <= WORTH_COMPARING:
        page = _plain_if_alike(page, config, task)
    page.url = page.final_url = without_noise(page.final_url, scope.lift)[0]
    page = redact(page, scope.redact)
    failure = failure_of(page, task.content_hash, task.words) if page.http_status != 304 else None
    if page.problem == "cut_short" and not task.last_try:
        failure = page
    page = failure or page
    outcome, rule = _judge(config, task, page, failed=bool(failure))
    facts = replace(page, blocks=[], links=[], nofollow=[], actions=[], media=[], alternates={})
    visit = Visit(outcome, facts, seconds, rule, template=template)
    if outcome in ("read", "denied", "later") or page.problem == "empty":
        visit.actions = page.actions if config.rules.is_wary else []
        visit.links = _followed_links(page, visit.actions)
    if outcome == "read":
        profile = profile_of(page, [without_noise(link, scope.lift)[0] for link in visit.links])
        demoted = demoted_blocks(profile, _hashes(config.boilerplate))
        page, visit.profile = without_boilerplate(page, profile, demoted)
        visit.content_hash, held = page.content_hash, (task.url, task.content_hash, task.roles)
        if (page.url, visit.content_hash, profile.roles) != held:
            visit.prepared = prepare(page)
    return visit


def _read(
    config: VisitConfig, task: PageTask, look_if: Callable[[Response], bool] | None = None
) -> Page:
    wanted = config.rules.scope.content_types
    return config.readers.get(slow=task.slow).read(
        task.url,
        known=task.known,
        look=task.look,
        look_if=look_if,
        may_follow=lambda target: _may_follow(config.rules, task, target),
        wants=lambda media_type: type_by_header(media_type, task.url) in wanted,
    )


def _sought_by_files(config: VisitConfig, task: PageTask, drawn: Page) -> frozenset[str] | None:
    """The labels that are named in what the browser loaded for a page, if all of that is known."""
    if not drawn.drawn_from or task.robots.crawl_delay:
        return None
    files = [file for file in drawn.drawn_from.items() if file[0] != drawn.final_url]
    try:
        return frozenset().union(*(_sought_by(config.readers, *file) for file in files))
    except ReadError:
        return None


@lru_cache(maxsize=128)
def _sought_by(readers: RunReaders, url: str, _version: str) -> frozenset[str]:
    file = readers.get().fetch(url, may_follow=lambda _: False)
    if not file.ok or file.cut_short:
        raise ReadError("http", "A file of the page did not arrive.")
    is_sheet = "css" in file.headers.get("content-type", "")
    return names_in_rules(file.text) if is_sheet else names_in_script(file.text)


def _plain_if_alike(drawn: Page, config: VisitConfig, task: PageTask) -> Page:
    """The page as the rest of its kind are read, if the browser has only decorated it."""
    time.sleep(task.robots.crawl_delay)
    plain = _read(config, replace(task, known=None, look=False))
    if plain.rendered or plain.status == "unreadable" or says_otherwise(drawn, plain):
        return drawn
    links = list(dict.fromkeys([*plain.links, *drawn.links]))
    nofollow = [*plain.nofollow, *drawn.nofollow]
    plain = replace(plain, links=links, nofollow=nofollow, actions=[*plain.actions, *drawn.actions])
    return replace(plain, rendered=True, render_seconds=drawn.render_seconds)


def crashed(url: str) -> Visit:
    """What stands in for a visit that raised, or took its worker with it."""
    reason = "ScrapeMind failed on this page. Run with --verbose, and report it."
    now = datetime.now(UTC)
    return Visit(
        "failed", Page(url=url, final_url=url, status="unreadable", reason=reason, fetched_at=now)
    )


def _may_follow(rules: Rules, task: PageTask, target: str) -> bool:
    """Any other redirect goes back to the coordinator, which knows every host's manners."""
    if urls.origin(target) != urls.origin(task.url) or not task.robots.allows(target):
        return False
    target = without_noise(target, rules.scope.lift)[0]
    if target == task.url or task.url in rules.scope.seeds:  # Some set a cookie and come back.
        return target == task.url or rules.is_harmless(target)
    return rules.judge(target).allowed and not task.robots.crawl_delay


def _judge(config: VisitConfig, task: PageTask, page: Page, *, failed: bool) -> tuple[Outcome, str]:
    if page.http_status == 304 and task.known:
        return "unchanged", ""
    if page.url != task.url:
        vetoed = page.problem == "refused" and page.http_status is not None
        if vetoed or not config.rules.judge(page.url).allowed:
            return "redirect", ""
    if is_gone(page):
        return "gone", ""
    if not task.slow and _has_slow_work(page, config.readers.settings):
        return "later", ""
    if page.problem == "unsupported" and not task.content_hash:
        return "denied", "content type"
    if failed:
        return "failed", ""
    if {"noindex", "none"} & set(page.robots):
        return "denied", "noindex"
    if rule := config.rules.excludes(page.url, page.content_type, page.language):
        return "denied", rule
    return ("denied", "placeholder") if is_placeholder(page) else ("read", "")


def _has_slow_work(page: Page, settings: Settings) -> bool:
    if page.problem == "needs_extra":
        return settings.ocr or settings.transcribe
    return any(
        (settings.ocr and media.kind == "image" and not media.label)
        or (settings.transcribe and media.kind in ("audio", "video"))
        for media in page.media
    )


def _followed_links(page: Page, actions: list[str]) -> list[str]:
    if {"nofollow", "none"} & set(page.robots):
        return []
    unfollowed = {*page.nofollow, *actions, page.url, ""}
    links = dict.fromkeys([*page.links, *page.alternates.values(), *page.documents, page.next_page])
    return [link for link in links if link not in unfollowed]


@lru_cache(maxsize=4)
def _hashes(packed: bytes) -> frozenset[int]:
    return frozenset(unpack(packed))


def demote(page: Page, profile: Profile, demoted: list[int]) -> tuple[Prepared, Profile]:
    """Split a stored page again, now that the site's boilerplate is known."""
    page, profile = without_boilerplate(page, profile, demoted)
    return prepare(page), profile


def visit_robots(config: VisitConfig, origin: str) -> Robots:
    reader, url = config.readers.get(), f"{origin}/robots.txt"
    try:
        return Robots.from_response(reader.fetch(url, may_follow=config.rules.is_harmless))
    except ReadError as error:
        leads_nowhere = error.problem == "limit" or not config.rules.is_harmless(error.url or url)
        return Robots() if leads_nowhere else Robots(fault=error.reason)


def visit_listing(config: VisitConfig, url: str, robots: Robots) -> Listing:
    """A sitemap or a feed. One that is missing lists nothing."""
    try:
        response = config.readers.get().fetch(
            url, may_follow=lambda to: robots.allows(to) and config.rules.is_harmless(to)
        )
    except ReadError as error:
        return Listing(failed=error.problem in ("timeout", "network"))
    if not response.ok:
        status = response.status or 0
        return Listing(failed=status == 429 or status >= 500, retry_after=response.retry_after)
    return replace(parse_listing(response.body, response.url), failed=response.cut_short)
