"""Counts a site's URLs by what became of them, and says what a user should look into."""

import re
from collections import Counter

from scrapemind.page_types import host_of
from scrapemind.sites.engine.discovery import Discovery
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.scope.actions import MARKED_ACTION, POSSIBLE_ACTION
from scrapemind.sites.scope.rules import OUTSIDE
from scrapemind.sites.summary import CrawlSummary
from scrapemind.store.crawls import Entry
from scrapemind.text.humanize import counted

JUMP = 100
"""New URLs. More than this, and more than were known, or mostly of one shape, suggest a trap."""


def take_census(
    summary: CrawlSummary, crawl: CrawlState, discovery: Discovery, began: float
) -> None:
    entries = crawl.entries.values()
    allowed = [entry for entry in entries if entry.state != "denied"]
    denied = [entry for entry in entries if entry.state == "denied"]
    new = [entry for entry in allowed if entry.found_at >= began]
    summary.allowed, summary.denied = len(allowed), len(denied)
    summary.allowed_by_rule, summary.denied_by_rule = _by_rule(allowed), _by_rule(denied)
    summary.waiting = sum(entry.state == "waiting" for entry in allowed)
    summary.new_share = round(len(new) / max(len(allowed), 1), 3)

    spent = _budget_warning(summary, discovery)
    warnings = [spent, _trap_warning(new, len(allowed) - len(new), budget_spent=bool(spent))]
    if discovery.overflowed:
        warnings.append("The site has more URLs than a crawl keeps track of. Narrow the scope.")
    if discovery.unread_listings and not summary.stopped:
        unread = ", ".join(discovery.unread_listings[:3])
        warnings.append(f"{unread} could not be read, so pages may be missing. Refresh later.")
    if discovery.partial_listings:
        partial = ", ".join(discovery.partial_listings[:3])
        warnings.append(f"{partial} could be read only in part, so pages may be missing.")
    if doubtful := [
        entry.url for entry in entries if entry.rule in (POSSIBLE_ACTION, MARKED_ACTION)
    ]:
        warnings.append(
            f"{counted(len(doubtful), 'link')} might change the site and went unfollowed, such as "
            f'{doubtful[0]}. If they only show pages, put lift = ["{POSSIBLE_ACTION}"] in a scope '
            "file."
        )
    if not summary.pages and not summary.stopped:
        warnings.append(_why_nothing(crawl, discovery))
    elif len(crawl.profiles) == 1 and not summary.waiting and not summary.stopped:
        warnings.append(_why_one_page(denied, discovery, len(allowed)))
    summary.warnings += filter(None, warnings)
    summary.ok = bool(summary.pages) and not summary.stopped


def _by_rule(entries: list[Entry]) -> dict[str, int]:
    counts = Counter(entry.rule for entry in entries)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _budget_warning(summary: CrawlSummary, discovery: Discovery) -> str:
    hosts = discovery.frontier.hosts.values()
    spent = [host for host in hosts if not host.takes_new]
    if not (spent and summary.waiting):
        return ""
    budget, name = discovery.rules.scope.max_pages, spent[0].name
    if spent[0].budget > 0:
        return f"Few of the URLs tried at {name} gave a page, and {summary.waiting} were left."
    return (
        f"The budget of {budget} pages for {name} is spent, and {summary.waiting} URLs were left. "
        "Raise max_pages to take them."
    )


def _trap_warning(new: list[Entry], known: int, *, budget_spent: bool) -> str:
    shapes = Counter(_shape(entry.url) for entry in new)
    shape, count = shapes.most_common(1)[0] if shapes else ("", 0)
    jumped = known > 0 and len(new) > max(JUMP, known)
    endless = budget_spent and count > max(JUMP, 0.8 * len(new))
    if not (jumped or endless):
        return ""
    return (
        f"{len(new)} URLs are new, where {known} were known, and {count} of them look like "
        f"{shape}. That may be a trap; if so, deny it in a scope file."
    )


def _shape(url: str) -> str:
    path = url.partition("://")[2].partition("/")[2]
    return "/" + re.sub(r"(?<==)[^&]*|[^/?&=.]*\d[^/?&=.]*", "*", path)


def _why_nothing(crawl: CrawlState, discovery: Discovery) -> str:
    seed = crawl.destination(typed := discovery.rules.scope.seeds[0])
    if not seed or seed.state == "waiting":
        return "No page was taken."
    if seed.state == "denied":
        led = f"The seed redirects to {seed.url}, which" if seed.url != typed else seed.url
        return f'No page was taken. {led} is denied by the rule "{seed.rule}".'
    return f"No page was taken from {seed.url}. {seed.reason}"


def _why_one_page(denied: list[Entry], discovery: Discovery, allowed: int) -> str:
    if allowed > 1 and not denied:
        return "Only one page was taken. The pages that it links to failed or led back to it."
    if not denied:
        return "Only one page was taken: it has no links that may be followed, and no sitemap."
    own = [entry for entry in denied if host_of(entry.url) in discovery.rules.hosts]
    rule, count = next(iter(_by_rule(own or denied).items()))
    where = f" (not under {', '.join(discovery.rules.roots)})" if rule == OUTSIDE else ""
    return f'Only one page was taken. The rule "{rule}"{where} excluded {count} of its links.'
