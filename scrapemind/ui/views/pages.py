"""Pages as they were read, and how they have changed."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from scrapemind.page import Block, Page
from scrapemind.presentation.library import version_facts, version_state
from scrapemind.results import Source
from scrapemind.store import Version
from scrapemind.store.upkeep.histories import PageEvent
from scrapemind.text.humanize import counted, dotted
from scrapemind.ui.views.markup import Html, join, link, note, said, short, tag, when
from scrapemind.ui.views.prose import blocks

SHOWN_CHARS = 100_000
SHOWN_CHANGES = 300
_LISTED = 2


def summary(pages: Sequence[Page | Source], *, explain: bool) -> Html:
    """A line for each page. `explain` adds why one was not read whole."""
    whole = [page for page in pages if page.status == "ok"]
    if len(whole) > _LISTED:
        rest = (_line(page, explain) for page in pages if page.status != "ok")
        return tag("div.sm-pages", note(f"{counted(len(whole), 'page')} read", "check"), rest)
    return tag("div.sm-pages", (_line(page, explain) for page in pages))


def _line(page: Page | Source, explain: bool) -> Html:
    name = said("bdi", page.title or short(page.url))
    if page.status == "ok":
        return note([name, f" · read {when(page.fetched_at)}"], "check")
    outcome = "read in part" if page.status == "partial" else "not read"
    return note([name, f" · {outcome}", f". {page.reason}" if explain else None], "warning")


def facts(page: Page, source: Source) -> Html:
    how = ", in a browser" if page.rendered else ""
    return tag(
        "div.sm-source",
        tag("p", link(page.final_url, short(page.final_url))),
        tag("p", f"Read {when(page.fetched_at)}{how}"),
        note(source.reason, "warning") if source.reason else None,
    )


def content(page: Page) -> Html:
    """The main content, then what stands around it, which is searched too."""
    around = [block for block in page.blocks if not block.main]
    title = tag("summary", "Text around the main content")
    return tag(
        "div.sm-document",
        _opening([block for block in page.blocks if block.main]),
        tag("details", title, _opening(around)) if around else None,
        lang=page.language or None,
    )


def _opening(run: list[Block]) -> Html:
    """As much as a browser shows without stalling."""
    sizes = accumulate((len(block.text) for block in run), initial=0)
    shown = [block for block, before in zip(run, sizes, strict=False) if before < SHOWN_CHARS]
    rest = f"{counted(len(run) - len(shown), 'more block')} were read. The download has them."
    return join(tag("div.sm-prose", blocks(shown)), note(rest) if shown != run else None)


def events(happened: Sequence[PageEvent]) -> Html:
    """What has become of a site's pages since its first crawl, the latest first."""
    news = [one for one in happened if one.event != "crawled"]
    rows = (
        tag(
            "tr",
            tag("td", tag(f"span.sm-badge.{one.event}", one.event.capitalize())),
            tag("td", link(one.url, short(one.url))),
            tag("td", when(one.at)),
        )
        for one in news[:SHOWN_CHANGES]
    )
    if not news:
        return note("No page has been added, changed or removed since the first crawl.")
    return tag("div.sm-events", tag("table", rows), tabindex="0", aria_label="Changes")


def event(one: PageEvent) -> str:
    return dotted(short(one.url), one.event != "crawled" and one.event)


def history(versions: Sequence[Version]) -> Html:
    return tag("ol.sm-history", (tag("li", _version(version)) for version in versions))


def _version(version: Version) -> Iterator[Html]:
    state = tag("span.sm-badge", version_state(version, when))
    yield tag("p", tag("b", when(version.since)), state)
    yield tag("p.sm-note", version_facts(version))
    if version.diff:
        lines = version.diff.split("\n")
        yield tag("div.sm-diff", map(_change, lines[:SHOWN_CHANGES]))
        if len(lines) > SHOWN_CHANGES:
            yield note(f"{counted(len(lines) - SHOWN_CHANGES, 'more line')} of changes follow.")


def _change(line: str) -> Html:
    if line.startswith("@@"):
        return tag("p", line.removeprefix("@@").strip())
    return tag(
        "ins" if line.startswith("+") else "del", tag("span", line[:1]), said("p", line[1:].strip())
    )
