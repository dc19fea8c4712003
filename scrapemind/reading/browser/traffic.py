"""What a page may ask for while it is rendered, and what is added to its requests."""

import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Error, Page, Request, Response

from scrapemind import urls
from scrapemind.reading.browser.proxy import Connect

FILE_ADDRESS = "https://local-file.invalid/"
"""Where a local file is shown, so that it can load no other file."""

_UNREAD = {"Media", "Ping", "Manifest", "CSPViolationReport", "Prefetch", "TextTrack"}
_ONLY_SEEN = {"Image", "Font"}
_BRINGS_CONTENT = {"document", "script", "xhr", "fetch", "stylesheet"}
_TRACKERS = re.compile(
    r"(^|\.)(google-analytics|googletagmanager|googletagservices|googlesyndication|doubleclick"
    r"|googleadservices|amazon-adsystem|adnxs|adsrvr|criteo|taboola|outbrain|pubmatic|moatads"
    r"|rubiconproject|scorecardresearch|quantserve|chartbeat|hotjar|mixpanel|fullstory|nr-data"
    r"|cloudflareinsights|connect\.facebook|cdn\.segment|cdn\.amplitude|bat\.bing|clarity)"
    r"\.(com|net|org|ms)$"
)
_OF_THE_TRANSFER = re.compile(r"content-(?!security)|transfer-|set-cookie|refresh|connection")


@dataclass(frozen=True, slots=True, kw_only=True)
class Navigation:
    """A page to render, and the terms on which it may use the network."""

    url: str
    html: str
    """Already fetched, so the browser does not ask for it again."""
    headers: dict[str, str]
    cookies: list[Cookie]
    connect: Connect
    headers_for: Callable[[str], dict[str, str]]
    may_follow: Callable[[str], bool]
    is_whole: Callable[[str, str], bool]
    """Whether some HTML, at a URL, is worth taking or the page should be given more time."""
    screenshot: Path | None = None

    @property
    def address(self) -> str:
        return self.url if self.url.startswith(urls.WEB) else FILE_ADDRESS


class Traffic:
    """Watches and steers one tab's requests.

    It speaks the DevTools protocol itself, because a header added through Playwright's routes
    would follow a redirect to any other origin.
    """

    def __init__(self, navigation: Navigation) -> None:
        self.pending: set[Request] = set()
        self.requests = 0
        self.url = navigation.url
        self.status: int | None = None
        """Set, like a new `url`, if a script moved the tab to another page of its origin."""
        self.moved_to: str | None = None
        """Where a script tried to take the tab, if that is for the fetcher to follow."""
        self._navigation = navigation
        self._main_frame = ""
        self._documents = 0

    async def attach(self, tab: Page) -> None:
        tab.on("request", self._started)
        tab.on("requestfinished", lambda request: self.pending.discard(request))
        tab.on("requestfailed", self._failed)
        tab.on("response", self._answered)
        session = await tab.context.new_cdp_session(tab)
        session.on("Fetch.requestPaused", lambda event: self._steer(session, event))
        await session.send("Fetch.enable")

    def _started(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self.pending.add(request)
            self.requests += 1

    def _failed(self, request: Request) -> None:
        self.pending.discard(request)
        if _is_for_tab(request) and request.failure != "net::ERR_ABORTED":
            self.moved_to = self.moved_to or request.url

    def _answered(self, response: Response) -> None:
        if self._documents < 2 or not _is_for_tab(response.request) or response.status // 100 == 3:
            return
        self.pending &= {response.request}
        if "html" in response.headers.get("content-type", "html"):
            self.url, self.status = urls.identity(response.url), response.status
        else:
            self.moved_to = response.url

    async def _steer(self, session: CDPSession, event: dict[str, Any]) -> None:
        command, details = self._verdict(event["request"], event["resourceType"], event["frameId"])
        with suppress(Error):  # The tab may be gone by now.
            await session.send(command, {"requestId": event["requestId"], **details})

    def _verdict(
        self, request: dict[str, Any], kind: str, frame: str
    ) -> tuple[str, dict[str, Any]]:
        url, navigation = request["url"], self._navigation
        if kind == "Document" and self._main_frame in ("", frame):
            self._main_frame = frame
            self._documents += 1
            if self._documents == 1:
                return "Fetch.fulfillRequest", _reply(navigation)
            if urls.origin(url) != urls.origin(navigation.url) or not navigation.may_follow(url):
                self.moved_to = url + request.get("urlFragment", "")
                return "Fetch.failRequest", {"errorReason": "Aborted"}
        if self._is_needless(url, kind):
            return "Fetch.failRequest", {"errorReason": "BlockedByClient"}
        if not (given := navigation.headers_for(url)):
            return "Fetch.continueRequest", {}
        own = {name.lower(): value for name, value in request["headers"].items()}
        return "Fetch.continueRequest", {"headers": _entries(own | given)}

    def _is_needless(self, url: str, kind: str) -> bool:
        if url.startswith(FILE_ADDRESS) or kind in _UNREAD:
            return True
        if kind in _ONLY_SEEN and not self._navigation.screenshot:
            return True
        is_foreign = not urls.same_site(url, self._navigation.address)
        return is_foreign and (kind == "Document" or bool(_TRACKERS.search(urls.host(url))))


def _is_for_tab(request: Request) -> bool:
    return request.is_navigation_request() and request.frame.parent_frame is None


def _reply(navigation: Navigation) -> dict[str, Any]:
    kept = {
        name: value
        for name, value in navigation.headers.items()
        if value.isprintable() and re.fullmatch(r"[\w-]+", name)
        if not _OF_THE_TRANSFER.match(name)
    }
    return {
        "responseCode": 200,
        "responseHeaders": _entries(kept | {"content-type": "text/html; charset=utf-8"}),
        "body": b64encode(navigation.html.encode(errors="replace")).decode(),
    }


def _entries(headers: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers.items()]
