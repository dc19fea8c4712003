"""One Chromium for many threads: started on first use, bounded, and replaced if it fails."""

import asyncio
import logging
import os
import signal
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright, async_playwright

from scrapemind import urls
from scrapemind.reading import limits
from scrapemind.reading.browser import tab
from scrapemind.reading.browser.launch import find_browser, launch
from scrapemind.reading.browser.proxy import guarded_proxy
from scrapemind.reading.browser.tab import Rendering
from scrapemind.reading.browser.traffic import Navigation
from scrapemind.reading.http.response import ReadError

log = logging.getLogger(__name__)

_SPARE_SECONDS = 15  # Beyond the page's own time: to open a tab and take a picture.
_CLOSE_SECONDS = 3


def probe(executable: Path | None) -> str:
    """Start the browser and close it. Gives its path and version, or raises `ReadError`."""

    async def start() -> str:
        async with async_playwright() as playwright:
            browser, _ = await launch(executable, playwright)
            await browser.close()
            return f"{find_browser(executable, playwright)}, version {browser.version}"

    return asyncio.run(start())


class BrowserPool:
    """Playwright is bound to one thread, so it runs in its own, and others hand it their pages."""

    def __init__(self, executable: Path | None) -> None:
        self._executable = executable
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._launch: asyncio.Task[Browser] | None = None
        self._process_ids: dict[Browser, int] = {}
        self._cannot_start: ReadError | None = None
        self._slots = asyncio.Semaphore(limits.RENDERS_AT_ONCE)
        self._starting = asyncio.Lock()
        self._renders: set[asyncio.Task[object] | None] = set()
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(32))  # They wait on the network.
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def start(self) -> None:
        """Have the browser start, without waiting. If it cannot, the first render says so."""

        async def start() -> None:
            self._renders.add(task := asyncio.current_task())
            with suppress(ReadError, Error):
                await self._running()
            self._renders.discard(task)

        asyncio.run_coroutine_threadsafe(start(), self._loop)

    def render(self, navigation: Navigation) -> Rendering:
        """Raises `ReadError` if there is no browser, or if it crashes or hangs."""
        try:
            return asyncio.run_coroutine_threadsafe(self._render(navigation), self._loop).result()
        except CancelledError:
            raise ReadError("needs_browser", "The browser was closed.") from None

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _render(self, navigation: Navigation) -> Rendering:
        self._renders.add(task := asyncio.current_task())
        try:
            async with self._slots:
                return await self._render_in(await self._running(), navigation)
        except TimeoutError:
            raise ReadError("timeout", "The browser hung on it. Try again later.") from None
        except Error as error:
            log.info(
                "rendering %s failed: %s",
                urls.without_secrets(navigation.url),
                urls.text_without_secrets(error.message.partition("\n")[0]),
            )
            raise ReadError("needs_browser", "The browser crashed on it. Try again.") from None
        finally:
            self._renders.discard(task)

    async def _render_in(self, browser: Browser, navigation: Navigation) -> Rendering:
        context = None
        try:
            async with (
                asyncio.timeout(limits.RENDER_SECONDS + limits.EXPLORE_SECONDS + _SPARE_SECONDS),
                guarded_proxy(navigation.connect) as proxy,
            ):
                context = await tab.new_context(browser, proxy)
                return await tab.render(context, navigation)
        finally:
            try:
                # A browser that cannot even open or close a tab is of no more use.
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await (context or browser).close()
            except (TimeoutError, Error):
                self._kill(browser)

    async def _running(self) -> Browser:
        async with self._starting:
            if self._cannot_start:
                raise self._cannot_start
            if not (self._browser and self._browser.is_connected()):
                try:
                    # Cancelled halfway, a start would leave a process that nothing knows of.
                    self._launch = asyncio.create_task(self._launched())
                    self._browser = await asyncio.shield(self._launch)
                except ReadError as error:
                    self._cannot_start = error
                    raise
            return self._browser

    async def _launched(self) -> Browser:
        self._playwright = self._playwright or await async_playwright().start()
        browser, process_id = await launch(self._executable, self._playwright)
        self._process_ids[browser] = process_id
        browser.on("disconnected", lambda _: self._forget(browser))
        return browser

    def _forget(self, browser: Browser) -> None:
        self._process_ids.pop(browser, None)
        if self._browser is browser:
            self._browser = None

    def _kill(self, browser: Browser) -> None:
        """Once it is dead, Playwright ends its helpers and removes its profile."""
        if process_id := self._process_ids.get(browser):
            with suppress(OSError):
                os.kill(process_id, getattr(signal, "SIGKILL", signal.SIGTERM))
        self._forget(browser)

    async def _close(self) -> None:
        renders = [task for task in self._renders if task]
        for task in renders:
            task.cancel()
        await asyncio.gather(*renders, *filter(None, [self._launch]), return_exceptions=True)
        for browser in list(self._process_ids):
            with suppress(TimeoutError, Error):
                await asyncio.wait_for(browser.close(), _CLOSE_SECONDS)
            self._kill(browser)
        if self._playwright:
            await self._playwright.stop()
        for task in (left := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)
