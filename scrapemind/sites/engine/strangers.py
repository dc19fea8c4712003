"""Finds out whether the user's credentials still work, by asking as a stranger."""

import threading

from scrapemind.sites.engine.frontier import Frontier
from scrapemind.sites.engine.outcomes import Outcomes
from scrapemind.sites.engine.state import CrawlState
from scrapemind.sites.engine.visit import PageTask, VisitConfig, visit_page
from scrapemind.sites.scope.robots import Robots
from scrapemind.store.crawls import Entry

NEIGHBOURS = 4


def sees_less(
    stranger: VisitConfig,
    lost: Entry,
    crawl: CrawlState,
    outcomes: Outcomes,
    frontier: Frontier,
    stop: threading.Event,
) -> bool:
    """Whether a stranger is refused, or shown less, at a page that has vanished or those beside it.

    If not, the page may only seem gone because the user is now a stranger too.
    """
    folders = set(lost.url.split("/"))
    read = sorted(outcomes.readings, key=lambda entry: -len(folders & {*entry.url.split("/")}))
    for entry in [lost, *read[:NEIGHBOURS]]:
        pace, profile = frontier.host(entry.url).pace, crawl.profiles.get(entry.url)
        if stop.wait(max(pace.delay, pace.crawl_delay)):
            break
        robots = frontier.robots(entry.url) or Robots()
        seen = visit_page(
            stranger, PageTask(entry.url, robots, look=bool(profile and profile.rendered))
        )
        if seen.page.http_status in (401, 403) or seen.page.problem == "wall":
            return True
        if entry is not lost and seen.outcome != "failed":
            # A page that changes at every reading proves nothing by being different.
            differs = (
                outcomes.readings[entry] == "unchanged" and seen.content_hash != entry.content_hash
            )
            if differs or seen.outcome in ("gone", "redirect"):
                return True
    return False
