"""Reading a web page: from its HTML if that holds it, else through the browser."""

import re
import socket
import threading
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from scrapemind import urls
from scrapemind.errors import ScrapeMindError
from scrapemind.page import Page
from scrapemind.progress import Progress, Step
from scrapemind.reading import limits, outcome
from scrapemind.reading.html import Extraction, extract
from scrapemind.reading.http.fetch import Fetcher, FetchRequest
from scrapemind.reading.http.response import ReadError, Response
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from scrapemind.reading.browser.pool import BrowserPool
    from scrapemind.reading.browser.tab import Rendering

_BLOCK_END = re.compile(r".*(?:</(?:p|li|tr|dd|div|h\d|pre|section)>|<br\s*/?>)", re.I | re.DOTALL)
_REFRESH = re.compile(r"\s*[01]\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_FINAL = ("wall", "soft_404", "limit")


@dataclass(frozen=True, slots=True)
class Viewing:
    """What a caller wants of the browser."""

    look: bool = True
    """Whether a page that looks whole is seen in it too, if scripts or styles may change it."""
    screenshot: Path | None = None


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

    def read(
        self, page: Page, response: Response, request: FetchRequest, viewing: Viewing
    ) -> str | None:
        """Fill in `page`; or, if it only leads on to another URL, return that."""
        html = _whole_blocks(response.text) if response.cut_short else response.text
        found = self._extract(html, response.url)
        if response.ok and (target := _refresh(found, response)):
            return target
        screenshot = viewing.screenshot
        wanted = response.ok and self._wants_browser(found, look=viewing.look)
        if not (wanted or screenshot):
            _adopt(page, found, "Read it with --render auto.")
            return None
        try:
            rendering, drawn = self._render(response, html, request, screenshot)
        except ReadError as error:
            if screenshot:
                raise ScrapeMindError(f"No screenshot could be taken. {error}") from None
            _adopt(page, found, error.reason)
            if page.status == "ok" and self._settings.render == "always":
                outcome.mark_partial(page, error.problem, f"Its scripts were not run. {error}")
            return None
        if rendering.moved_to:
            return rendering.moved_to
        if screenshot:
            _save(rendering.picture, screenshot)
        if wanted:
            _note(page, rendering)
            page.render_changed = _texts(drawn) != _texts(found)
        _adopt(page, drawn if wanted else found, outcome.ADVICE[None])
        if wanted and rendering.unfinished:
            reason = f"It was still loading after {limits.RENDER_SECONDS} s. Try again later."
            outcome.mark_partial(page, "timeout", reason)
        return None

    def _extract(self, html: str, url: str) -> Extraction:
        return extract(html, url, selector=self._settings.selector)

    def _wants_browser(self, found: Extraction, *, look: bool) -> bool:
        if self._settings.render == "auto":
            return (found.needs_browser or (look and found.may_differ)) and (
                found.problem not in _FINAL
            )
        return self._settings.render == "always" and found.problem != "limit"

    def _render(
        self, response: Response, html: str, request: FetchRequest, screenshot: Path | None
    ) -> tuple["Rendering", Extraction]:
        from scrapemind.reading.browser.traffic import Navigation

        guard, credentials = self._fetcher.guard, self._fetcher.credentials
        # The scripts of a page that a redirect led to do not inherit the typed host's rights.
        home = request.page_url if urls.host(request.page_url) == urls.host(response.url) else ""
        extracted = lru_cache(maxsize=1)(self._extract)

        def connect(host: str, port: int) -> socket.socket:
            deadline = time.monotonic() + limits.RENDER_SECONDS
            return guard.route(host, home, deadline).connect(port, deadline)

        def is_whole(html: str, url: str) -> bool:
            found = extracted(html, url)
            is_awaited = found.status == "unreadable" or self._settings.selector
            return not (is_awaited and found.problem == "needs_browser")

        has_rights = bool(credentials.headers_for(response.url, home))
        navigation = Navigation(
            url=response.url,
            html=html,
            headers=dict(response.headers),
            cookies=credentials.cookies_of(response.url),
            connect=connect,
            headers_for=lambda url: credentials.headers_for(url, home) if has_rights else {},
            may_follow=request.may_follow,
            is_whole=is_whole,
            screenshot=screenshot,
        )
        self._progress(Step("render", response.url))
        rendering = self._browser().render(navigation)
        return rendering, extracted(rendering.html, rendering.url)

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


def _adopt(page: Page, found: Extraction, browser_advice: str) -> None:
    outcome.fill(page, found.document)
    if found.status == "ok" or outcome.is_http_error(page):
        return
    advice = outcome.ADVICE.get(found.problem, outcome.ADVICE[None])
    if found.needs_browser and found.problem not in _FINAL:
        advice = browser_advice
    mark = outcome.mark_partial if found.status == "partial" else outcome.mark_unreadable
    mark(page, found.problem, outcome.arrived(page, found.why, advice))


def _texts(found: Extraction) -> list[str]:
    return [block.text for block in found.document.blocks]


def _note(page: Page, rendering: "Rendering") -> None:
    page.rendered, page.render_aborted = True, rendering.aborted
    page.render_seconds = rendering.seconds
    page.final_url = rendering.url
    page.http_status = rendering.status or page.http_status


def _save(picture: bytes, path: Path) -> None:
    try:
        path.write_bytes(picture)
    except OSError as error:
        raise ScrapeMindError(
            f"The screenshot could not be saved as {path}: {error.strerror}. Name another file."
        ) from None
