"""Rendering one page: open it, wait until it comes to rest, and take what is drawn."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Frame, Page

from scrapemind import urls
from scrapemind.reading import limits
from scrapemind.reading.browser.traffic import Navigation, Traffic
from scrapemind.reading.http.fetch import USER_AGENT
from scrapemind.reading.http.response import ReadError

_WATCH, _SNAPSHOT = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("watch.js", "snapshot.js")
)
_AT_REST = 'window[Symbol.for("scrapemind.atRest")]()'
_WIDTH, _HEIGHT, _TALLEST_PICTURE = 1280, 1600, 16_000
_TICK = 0.05
_LAST_LOOK = 3
_FRAMES = 20


@dataclass(slots=True)
class Rendering:
    url: str
    html: str = ""
    status: int | None = None
    """The HTTP status, if a script led on to another page."""
    moved_to: str | None = None
    """Set, with nothing else, if a script led to where only the fetcher may go."""
    seconds: float = 0
    aborted: bool = False
    unfinished: bool = False
    """Scripts or data were still on their way when time ran out."""
    picture: bytes = b""


async def new_context(browser: Browser, proxy: str) -> BrowserContext:
    engine = f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.version} Safari/537.36"
    return await browser.new_context(
        proxy={"server": proxy, "bypass": "<-loopback>"},
        user_agent=f"{USER_AGENT} {engine}",
        viewport={"width": _WIDTH, "height": _HEIGHT},
        service_workers="block",
        accept_downloads=False,
        reduced_motion="reduce",
    )


async def render(context: BrowserContext, navigation: Navigation) -> Rendering:
    """Raises `TimeoutError` if the page hangs, and Playwright's `Error` if it crashes."""
    for cookie in navigation.cookies:
        with suppress(Error):  # Chromium is stricter about cookies than the jar is.
            await context.add_cookies([_for_browser(cookie, navigation.url)])
    await context.add_init_script(_WATCH)
    tab, traffic = await context.new_page(), Traffic(navigation)
    await traffic.attach(tab)

    started, result = time.monotonic(), Rendering(navigation.url)
    try:
        async with asyncio.timeout(limits.RENDER_SECONDS):
            await tab.goto(navigation.address, wait_until="commit")
            result.html = await _when_at_rest(tab, traffic, navigation)
    except TimeoutError:
        result.aborted, result.unfinished = True, bool(traffic.pending)
        async with asyncio.timeout(_LAST_LOOK):
            result.html = await _snapshot(tab.main_frame, navigation)
    result.url, result.status, result.moved_to = traffic.url, traffic.status, traffic.moved_to
    result.seconds = time.monotonic() - started
    if navigation.screenshot and not traffic.moved_to:
        result.picture = await _picture(tab)
    return result


async def _when_at_rest(tab: Page, traffic: Traffic, navigation: Navigation) -> str:
    judged = ""
    while not traffic.moved_to:
        requests = traffic.requests
        await asyncio.sleep(_TICK)
        try:
            if not await tab.evaluate(_AT_REST) or traffic.pending:
                continue
            html = await _snapshot(tab.main_frame, navigation)
        except Error as error:
            if "navigat" in error.message:  # The script's world went with the old document.
                continue
            raise
        if traffic.requests != requests:
            continue
        if html != judged and await asyncio.to_thread(navigation.is_whole, html, traffic.url):
            return html
        judged = html
        await asyncio.sleep(4 * _TICK)
    return ""


async def _snapshot(frame: Frame, navigation: Navigation) -> str:
    frames = []
    for child in frame.child_frames[:_FRAMES]:
        is_own = child.url.startswith(urls.WEB) and urls.same_site(child.url, navigation.address)
        if is_own or child.url.startswith("about:"):
            with suppress(Error):  # Frames come and go.
                frames.append([await child.frame_element(), await _snapshot(child, navigation)])
    terms = {"frames": frames, "inFrame": bool(frame.parent_frame), "limit": limits.TEXT_BYTES}
    html = await frame.evaluate(_SNAPSHOT, terms)
    if not isinstance(html, str):
        size = limits.TEXT_BYTES // limits.MB
        raise ReadError("limit", f"Its scripts make it larger than the limit of {size} MB.")
    return html


async def _picture(tab: Page) -> bytes:
    await tab.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    return await tab.screenshot(
        full_page=True,
        clip={"x": 0, "y": 0, "width": _WIDTH, "height": _TALLEST_PICTURE},
        animations="disabled",
    )


def _for_browser(cookie: Cookie, url: str) -> Any:
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": cookie.domain if cookie.domain.startswith(".") else urls.host(url),
        "path": cookie.path,
        "secure": cookie.secure,
    }
