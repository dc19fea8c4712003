"""Reading a web page: in the browser if it could look otherwise there, else from its HTML."""

import re
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapemind import urls
from scrapemind.errors import ScrapeMindError
from scrapemind.page import Page
from scrapemind.progress import Progress, Step
from scrapemind.reading import drawing, limits, outcome
from scrapemind.reading.adoption import FINAL, adopt_drawn, adopt_unseen
from scrapemind.reading.html import Extraction, extract
from scrapemind.reading.http.fetch import Fetcher, FetchRequest
from scrapemind.reading.http.response import ReadError, Response, Validators
from scrapemind.reading.style_sheets import linked_rules
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from scrapemind.reading.browser.pool import BrowserPool
    from scrapemind.reading.browser.tab import Rendering

_BLOCK_END = re.compile(r".*(?:</(?:p|li|tr|dd|div|h\d|pre|section)>|<br\s*/?>)", re.I | re.DOTALL)
_REFRESH = re.compile(r"\s*[01]\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_NAMES_A_PAGE = re.compile(r"(?:^|/)[^/.]*(?:\.(?:s?html?|php|aspx?|jsp))?$")
_LOADS_A_FILE = re.compile(r"<script[^<>]*\ssrc=|<link[^<>]*stylesheet")
_SLOW_FETCH_SECONDS = 0.15
_SHEET_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Viewing:
    """What a caller wants of the browser."""

    look: bool = True
    """Whether a page that looks whole is seen in it too, if scripts or styles may change it."""
    screenshot: Path | None = None
    known: Page | None = None
    """An earlier reading, whose drawing may still hold."""
    look_if: Callable[[Response], bool] | None = None
    """Takes `look` back, once the HTML is known."""


class WebReader:
    """Decides whether a page needs the browser, and starts one when the first does."""

    def __init__(self, settings: Settings, fetcher: Fetcher, progress: Progress) -> None:
        self._settings, self._fetcher, self._progress = settings, fetcher, progress
        self._pool: BrowserPool | None = None
        self._closed = False
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            pool, self._pool, self._closed = self._pool, None, True
        if pool:
            pool.close()

    @contextmanager
    def expecting(self, url: str, viewing: Viewing) -> Iterator[None]:
        """Start the browser during a fetch, once that has proved slow enough to hide the start."""
        is_likely = viewing.look and self._settings.render != "never" and not viewing.known
        if not (is_likely and _NAMES_A_PAGE.search(urlsplit(url).path)):
            yield
            return
        timer = threading.Timer(_SLOW_FETCH_SECONDS, self._start_browser)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def read(
        self, page: Page, response: Response, request: FetchRequest, viewing: Viewing
    ) -> str | None:
        """Fill in `page`; or, if it only leads on to another URL, return that."""
        if self._reuse(page, response, request, viewing):
            return None
        if viewing.look_if and not viewing.look_if(response):
            viewing = replace(viewing, look=False)
        html = _whole_blocks(response.text) if response.cut_short else response.text
        may_look = response.ok and viewing.look and self._settings.render != "never"
        if may_look and _LOADS_A_FILE.search(html):
            self._start_browser()  # It starts while the HTML is extracted.
        has_no_browser = response.ok and viewing.look and not may_look
        found = self._extract(html, response, request, with_sheets=has_no_browser)
        if response.ok and (target := _refresh(found, response)):
            return target
        page.static = not (found.may_differ or found.needs_browser)
        wanted = response.ok and self._wants_browser(found, look=viewing.look)
        if not wanted:
            page.render_skipped = not page.static
            adopt_unseen(page, found, "Read it with --render auto.", say_so=viewing.look)
            if not viewing.screenshot:
                return None
        try:
            rendering, drawn = self._render(response, html, found, request, viewing.screenshot)
        except ReadError as error:
            if viewing.screenshot:
                raise ScrapeMindError(f"No screenshot could be taken. {error}") from None
            found = self._extract(html, response, request, with_sheets=True)
            adopt_unseen(page, found, error.reason, say_so=True)
            if page.status == "ok" and self._settings.render == "always":
                outcome.mark_partial(page, error.problem, "Its scripts were not run.")
            return None
        if rendering.moved_to and (viewing.screenshot or not drawing.is_more_than_a_stub(found)):
            return rendering.moved_to
        if viewing.screenshot:
            _save(rendering.picture, viewing.screenshot)
        if wanted:
            adopt_drawn(page, found, drawn, rendering)
            if page.status == "ok" and not rendering.aborted:
                page.drawn_from = drawing.versions_of(response, rendering.sources)
        return None

    def _extract(
        self, html: str, response: Response, request: FetchRequest, *, with_sheets: bool
    ) -> Extraction:
        def fetch(url: str) -> Response:
            deadline = time.monotonic() + _SHEET_SECONDS
            sheet = FetchRequest(request.page_url, deadline, None, request.may_follow)
            return self._fetcher.fetch(url, replace(sheet, max_bytes=limits.MEDIA_BYTES))

        rules = linked_rules(html, response.url, fetch) if with_sheets else ""
        return extract(html, response.url, selector=self._settings.selector, linked_rules=rules)

    def _reuse(
        self, page: Page, response: Response, request: FetchRequest, viewing: Viewing
    ) -> bool:
        """Take the earlier drawing, if nothing that it was made from has changed."""

        def fetch(url: str, known: Validators) -> Response:
            return self._fetcher.fetch(url, FetchRequest(request.page_url, request.deadline, known))

        known, settings = viewing.known, self._settings
        if not known or viewing.screenshot or settings.render == "always" or settings.selector:
            return False
        if not (response.ok and drawing.is_current(known, response, fetch)):
            return False
        outcome.fill(page, known)
        page.rendered, page.render_changed = True, known.render_changed
        page.reason, page.drawn_from = known.reason, known.drawn_from
        return True

    def _wants_browser(self, found: Extraction, *, look: bool) -> bool:
        if self._settings.render == "auto":
            is_final = found.status == "unreadable" and found.problem in FINAL
            return found.needs_browser or (look and found.may_differ and not is_final)
        return self._settings.render == "always" and found.problem != "limit"

    def _render(
        self,
        response: Response,
        html: str,
        found: Extraction,
        request: FetchRequest,
        screenshot: Path | None,
    ) -> tuple["Rendering", Extraction]:
        from scrapemind.reading.browser.traffic import Navigation

        guard, credentials = self._fetcher.guard, self._fetcher.credentials
        # The scripts of a page that a redirect led to do not inherit the typed host's rights.
        home = request.page_url if urls.host(request.page_url) == urls.host(response.url) else ""
        selector = self._settings.selector
        extracted = lru_cache(maxsize=1)(partial(extract, selector=selector, is_drawn=True))

        def connect(host: str, port: int) -> socket.socket:
            deadline = time.monotonic() + limits.RENDER_SECONDS
            return guard.route(host, home, deadline).connect(port, deadline)

        def is_awaited(shown: Extraction) -> bool:
            is_empty = shown.status == "unreadable" or bool(selector)
            return is_empty and shown.problem == "needs_browser"

        def is_whole(html: str, url: str) -> bool:
            return not is_awaited(extracted(html, url))

        has_rights = bool(credentials.headers_for(response.url, home))
        navigation = Navigation(
            url=response.url,
            html=html,
            headers=dict(response.headers),
            cookies=credentials.cookies_of(response.url),
            connect=connect,
            headers_for=lambda url: credentials.headers_for(url, home) if has_rights else {},
            may_follow=request.may_follow,
            is_whole=is_whole if is_awaited(found) else None,
            is_personal=response.access == "credentials",
            screenshot=screenshot,
        )
        self._progress(Step("render", response.url))
        rendering = self._browser().render(navigation)
        if found.status == "partial" and found.needs_browser and rendering.is_short_of_data:
            # What the scripts were to fill in may still be waiting for them.
            return rendering, extract(rendering.html, rendering.url, selector=selector)
        return rendering, extracted(rendering.html, rendering.url)

    def _start_browser(self) -> None:
        with suppress(ReadError, RuntimeError):  # The reader was closed meanwhile.
            self._browser().start()

    def _browser(self) -> "BrowserPool":
        from scrapemind.reading.browser.pool import BrowserPool

        with self._lock:
            if self._closed:
                raise ReadError("needs_browser", "The browser was closed.")
            self._pool = self._pool or BrowserPool(self._settings.browser)
            return self._pool


def _whole_blocks(html: str) -> str:
    """Without the block that the cut went through, where `210` may have become `21`."""
    whole = _BLOCK_END.match(html)
    return whole[0] if whole else ""


def _refresh(found: Extraction, response: Response) -> str | None:
    header = _REFRESH.match(response.headers.get("refresh", ""))
    target = urls.join(response.url, found.refresh_to or (header[1] if header else ""))
    return target if target and target.partition("#")[0] != response.url.partition("#")[0] else None


def _save(picture: bytes, path: Path) -> None:
    try:
        path.write_bytes(picture)
    except OSError as error:
        raise ScrapeMindError(
            f"The screenshot could not be saved as {path}: {error.strerror}. Name another file."
        ) from None
