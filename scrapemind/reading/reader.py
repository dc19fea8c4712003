"""`PageReader` takes a URL through the fetch and the reader of its format to a `Page`."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.progress import Progress, Step, silent
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats.files import format_of, read_file
from scrapemind.reading.formats.registry import HTML
from scrapemind.reading.formats.text import read_text
from scrapemind.reading.http.fetch import ROBOT_NAME, Fetcher, FetchRequest, anything, onward
from scrapemind.reading.http.response import ReadError, Response, Validators, strictest
from scrapemind.reading.media import media_to_read, read_media
from scrapemind.reading.parts import read_parts
from scrapemind.reading.unlisted import is_unlisted
from scrapemind.reading.web import Viewing, WebReader
from scrapemind.settings import Settings
from scrapemind.text.language import language_of
from scrapemind.urls.pages import page_without_secrets


class PageReader:
    """Holds the guard, the connections, the cookies and the browser. Threads may share one.

    `typed_urls` are those that the user gave, as `urls.from_user` returns them: only they may be
    files or private hosts, and only their origins get the user's headers and passwords.
    With `retry=False` a busy server's reply is returned at once, for the caller to pace.
    """

    def __init__(
        self,
        settings: Settings,
        typed_urls: Iterable[str] = (),
        progress: Progress = silent,
        *,
        retry: bool = True,
    ) -> None:
        self._settings = settings
        self._progress = progress
        self._fetcher = Fetcher(settings, typed_urls, progress, retry)
        self._web = WebReader(settings, self._fetcher, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._web.close()
        self._fetcher.close()

    def fetch(
        self,
        url: str,
        *,
        known: Validators | None = None,
        may_follow: Callable[[str], bool] = anything,
    ) -> Response:
        """The raw reply, of any status. Raises `ReadError` if there is none."""
        url = urls.identity(url)
        return self._fetcher.fetch(url, FetchRequest(url, self._deadline(), known, may_follow))

    def read(
        self,
        url: str,
        *,
        known: Page | Validators | None = None,
        may_follow: Callable[[str], bool] = anything,
        wants: Callable[[str], bool] = anything,
        screenshot: Path | None = None,
        look: bool = True,
        look_if: Callable[[Response], bool] | None = None,
    ) -> Page:
        """The page at an absolute URL. One that cannot be read is a result, not an error.

        If a `known` page has not changed, it comes back with a new `fetched_at`; bare validators
        give a page with `http_status` 304 and no content. `may_follow` is asked before each
        redirect, and a vetoed target is the `final_url` of a `refused` page. `wants` is asked
        about the content type before a body is downloaded. A page with scripts or linked style
        sheets is seen in the browser; without `look`, only if its HTML plainly needs one.
        `look_if` is asked once the HTML has arrived, and can take `look` back.
        """
        url = urls.identity(url)
        self._progress(Step("fetch", urls.without_secrets(url)))
        viewing = Viewing(look, screenshot, known if isinstance(known, Page) else None, look_if)
        validators = self._validators(known, look=look)
        request = FetchRequest(url, self._deadline(), validators, may_follow, wants)
        # A caller that vets addresses, as a crawl does, finds its own way to further ones.
        with_parts = look and may_follow is anything
        address = self._fetcher.credentials.with_secrets(url)
        page = self._read(address, request, viewing, known, with_parts=with_parts)
        return page_without_secrets(page)

    def _read(
        self,
        url: str,
        request: FetchRequest,
        viewing: Viewing,
        known: Page | Validators | None = None,
        *,
        with_parts: bool = False,
    ) -> Page:
        try:
            page, response = self._arrive(url, request, viewing)
        except ReadError as error:
            return outcome.failed(url, error)
        if response.status == 304 and request.known:
            return _with_access(_unchanged(page, known), response)
        if outcome.is_http_error(page):
            outcome.mark_unreadable(page, "http", outcome.http_error(page))
        elif response.cut_short:
            outcome.mark_cut_short(page)
        if page.status != "unreadable":
            if with_parts:
                read_parts(page, partial(self._read_part, request.page_url))
            self._read_media(page)
            page.language = language_of(page)
        return _with_access(self._finished(page, response), response)

    def _read_part(self, page_url: str, url: str) -> Page:
        """A part is fetched on its page's behalf, so it has no rights that the page lacks."""
        self._progress(Step("fetch", urls.without_secrets(url)))
        return self._read(urls.identity(url), FetchRequest(page_url, self._deadline()), Viewing())

    def _deadline(self) -> float:
        return time.monotonic() + self._settings.timeout

    def _validators(self, known: Page | Validators | None, *, look: bool) -> Validators | None:
        """None where an unchanged reply would not mean an unchanged reading of it."""
        settings = self._settings
        if known is None or settings.render == "always" or settings.selector:
            return None
        if isinstance(known, Page):
            is_drawable = "html" in known.content_type and not known.static
            is_due = is_drawable and look and settings.render == "auto"
            if known.rendered or is_due or media_to_read(known, settings):
                return None
        if not (known.etag or known.last_modified):
            return None
        return Validators(known.final_url, known.etag, known.last_modified)

    def _arrive(self, url: str, request: FetchRequest, viewing: Viewing) -> tuple[Page, Response]:
        """Follow refreshes and scripted moves to the page itself, and read that."""
        access = strictest("public")
        for _ in range(limits.REFRESHES + 1):
            with self._web.expecting(url, viewing):
                response = self._fetcher.fetch(url, request)
            response.access = access = strictest(access, response.access)
            page, started = outcome.page_of(request.page_url, response), time.monotonic()
            if not (target := self._read_body(page, response, request, viewing)):
                return page, response
            url = onward(response, target, request)
            request = replace(request, deadline=request.deadline + time.monotonic() - started)
        raise ReadError(
            "limit",
            f"The page sends its reader on more than {limits.REFRESHES} times. "
            "Open it in a browser and give the address that it ends at.",
        )

    def _read_body(
        self, page: Page, response: Response, request: FetchRequest, viewing: Viewing
    ) -> str | None:
        if response.status == 304:
            return None
        kind = format_of(response)
        if kind is HTML:
            return self._web.read(page, response, request, viewing)
        if not response.ok:
            page.blocks = read_text(response.text[:1000]).blocks if kind else []
        elif viewing.screenshot:
            raise UsageError(f"{page.url} is not a web page, so it has no screenshot.")
        else:
            try:
                read_file(page, response, kind, self._settings, self._progress)
            except ReadError as error:
                outcome.mark_unreadable(page, error.problem, error.reason)
        return None

    def _read_media(self, page: Page) -> None:
        spent = 0.0

        def fetch(url: str) -> Response:
            """All of a page's media share one time-out, which only fetching uses up."""
            nonlocal spent
            started = time.monotonic()
            request = FetchRequest(page.url, self._deadline() - spent, max_bytes=limits.MEDIA_BYTES)
            try:
                return self._fetcher.fetch(urls.identity(url), request)
            finally:
                spent += time.monotonic() - started

        read_media(page, fetch, self._settings, self._progress)

    def _finished(self, page: Page, response: Response) -> Page:
        page.robots = list(dict.fromkeys([*page.robots, *_robots_header(response)]))
        has_parts = page.next_page or page.documents or media_to_read(page, self._settings)
        if has_parts or page.access == "credentials":  # A script's URL may hold a token.
            page.drawn_from = {}
        if page.status != "ok" or page.render_changed or has_parts:
            page.etag = page.last_modified = ""  # They would vouch for only a part of it.
        if page.reason:  # Error pages like to repeat the request.
            page.reason = self._fetcher.credentials.masked(page.reason)
            page.title = self._fetcher.credentials.masked(page.title)
        return page


def _with_access(page: Page, response: Response) -> Page:
    if page.access == "public" and is_unlisted(page, response):
        page.access = "private"
    return page


def _unchanged(page: Page, known: Page | Validators | None) -> Page:
    if isinstance(known, Page):
        access = strictest(known.access, page.access)
        return replace(known, fetched_at=page.fetched_at, access=access)
    if known:
        page.etag = page.etag or known.etag
        page.last_modified = page.last_modified or known.last_modified
    return page


def _robots_header(response: Response) -> Iterator[str]:
    """The directives of X-Robots-Tag that are for us, or for every robot."""
    for line in response.headers.get("x-robots-tag", "").lower().splitlines():
        robot = ""
        for directive in line.split(","):
            if named := re.match(r"\s*(?!max-|unavailable_)([a-z][\w-]*)\s*:(.*)", directive):
                robot, directive = named.groups()
            if robot in ("", ROBOT_NAME.lower()) and (directive := directive.strip()):
                yield from ("noindex", "nofollow") if directive == "none" else [directive]
