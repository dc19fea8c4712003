"""Rendering one page: wait until it comes to rest, open what is folded, and take what is drawn."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Frame, Page

from scrapemind import urls
from scrapemind.reading import limits
from scrapemind.reading.browser.traffic import Navigation, Traffic
from scrapemind.reading.html.content.unfilled import MORE
from scrapemind.reading.http.fetch import USER_AGENT
from scrapemind.reading.http.response import ReadError

_SCRIPTS = (
    *("watch", "looks", "snapshot", "scroll"),
    *("controls", "shapes", "switches", "options", "explore"),
)
_SOURCE = "".join(Path(__file__).with_name(f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
_COMMAND = '([name, given]) => window[Symbol.for("scrapemind")][name](given)'
_WIDTH, _HEIGHT, _TALLEST_PICTURE = 1280, 800, 16_000
_TICK = 0.02
_WHILE_EMPTY = 0.2
_LAST_LOOK = 3
_FRAMES = 20

# Only a press shows whether these bring more of a list, so they are no sign without a browser.
_MAYBE_MORE = (
    r"^\W*(?:(?:visa|ladda|vis|last|indlæs|se) (?:inn )?(?:mer|fler)|(?:näytä|lataa) lisää|"
    r"(?:pokaż|zobacz|załaduj|wczytaj) więcej|(?:zobrazit|načíst) (?:více|další)|daha fazla|"
    r"több betöltése|mutass többet|(?:vezi|arată|încarcă) mai mult|(?:muat|tampilkan) lebih|"
    r"(?:xem|tải) thêm|toon meer|(?:показати|завантажити) (?:ще|більше)|(?:عرض|تحميل) المزيد|"
    r"(?:הצג|טען) עוד|और (?:देखें|दिखाएं)|โหลดเพิ่ม|(?:載入|顯示)更多|さらに表示)"
)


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
    is_short_of_data: bool = False
    """A script, or something that one asked for, did not arrive."""
    unread: list[str] = field(default_factory=list)
    """What the page would show if it were scrolled or pressed further, each in a few words."""
    documents: list[str] = field(default_factory=list)
    """The PDFs that its frames hold."""
    sources: dict[str, str] | None = None
    """The files that it was drawn from, with their versions. None if it also asked for data."""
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
    await context.add_init_script(f"(() => {{{_SOURCE}}})()")
    tab, traffic = await context.new_page(), Traffic(navigation)
    await traffic.attach(tab)

    started, result = time.monotonic(), Rendering(navigation.url)
    try:
        async with asyncio.timeout(limits.RENDER_SECONDS):
            await tab.goto(navigation.address, wait_until="commit")
            await _load(tab, traffic, navigation)
    except TimeoutError:
        result.aborted, result.unfinished = True, traffic.awaits_content
        async with asyncio.timeout(_LAST_LOOK):
            result.unfinished |= await tab.evaluate("document.readyState") == "loading"
    if not traffic.moved_to:
        async with asyncio.timeout(limits.EXPLORE_SECONDS + _LAST_LOOK):
            result.unread = await _explore(tab, traffic, navigation)
            result.html = await _snapshot(tab.main_frame, navigation)
    result.url, result.status, result.moved_to = traffic.url, traffic.status, traffic.moved_to
    result.documents, result.sources = traffic.documents, traffic.sources
    result.is_short_of_data = traffic.is_short_of_data
    result.seconds = time.monotonic() - started
    if navigation.screenshot and not traffic.moved_to:
        result.picture = await _picture(tab)
    return result


async def _command(frame: Frame, name: str, given: object = None) -> Any:
    return await frame.evaluate(_COMMAND, [name, given])


async def _load(tab: Page, traffic: Traffic, navigation: Navigation) -> None:
    judged = ""
    while not traffic.moved_to:
        try:
            await _rest(tab, traffic)
            if navigation.is_whole is None or traffic.moved_to:
                return
            html = await _snapshot(tab.main_frame, navigation)
        except Error as error:
            if "navigat" in error.message:  # The script's world went with the old document.
                continue
            raise
        if html != judged and await asyncio.to_thread(navigation.is_whole, html, traffic.url):
            return
        judged = html
        await asyncio.sleep(_WHILE_EMPTY)


async def _rest(tab: Page, traffic: Traffic) -> None:
    """Wait for a whole tick in which nothing is on its way and nothing changes."""
    while not traffic.moved_to:
        requests, was_idle = traffic.requests, not traffic.pending
        if was_idle and await _command(tab.main_frame, "isAtRest"):
            await asyncio.sleep(_TICK)
            if traffic.requests == requests and await _command(tab.main_frame, "isAtRest"):
                return
        await asyncio.sleep(_TICK)


async def _explore(tab: Page, traffic: Traffic, navigation: Navigation) -> list[str]:
    """Scroll and press, a step at a time. Gives what was left unread."""
    frame, deadline = tab.main_frame, time.monotonic() + limits.EXPLORE_SECONDS
    rules = {
        "seconds": limits.EXPLORE_SECONDS,
        "presses": limits.PRESSES,
        "options": limits.OPTIONS,
        "limit": limits.TEXT_BYTES,
        "declaredOnly": navigation.is_personal,
        "more": f"{MORE.pattern}|{_MAYBE_MORE}",
    }
    traffic.stay()
    await _command(frame, "begin", rules)
    unread = []
    while (step := await _command(frame, "step", traffic.blocked)) != "done":
        if step == "pressing":
            traffic.only_reads = True
            continue
        try:
            await asyncio.wait_for(_rest(tab, traffic), max(deadline - time.monotonic(), _TICK))
        except TimeoutError:
            if traffic.awaits_content:
                unread = ["what was still loading when time ran out"]
    return [*map(str, await _command(frame, "unread")), *unread]


async def _snapshot(frame: Frame, navigation: Navigation) -> str:
    frames = []
    for child in frame.child_frames[:_FRAMES]:
        is_own = child.url.startswith(urls.WEB) and urls.same_site(child.url, navigation.address)
        if is_own or child.url.startswith("about:"):
            with suppress(Error):  # Frames come and go.
                frames.append([await child.frame_element(), await _snapshot(child, navigation)])
    html = await _command(frame, "snapshot", {"frames": frames, "limit": limits.TEXT_BYTES})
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
