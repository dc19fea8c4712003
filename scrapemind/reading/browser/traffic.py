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
_FILES = {"document", "script", "stylesheet"}
_SCRIPTED = {"script", "xhr", "fetch"}
_BRINGS_CONTENT = _FILES | _SCRIPTED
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
    is_whole: Callable[[str, str], bool] | None
    """Whether some HTML, at a URL, is worth taking or the page should be given more time."""
    is_personal: bool = False
    """It is read with the user's credentials, so a press could act in their name."""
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
        self.only_reads = False
        """Set once controls are pressed. Nothing but a GET leaves the tab from then on."""
        self.blocked = 0
        """How often it then tried to send something, or to leave."""
        self.documents: list[str] = []
        self.sources: dict[str, str] | None = {}
        """Each script, style sheet and frame with its version, while there is nothing else."""
        self.is_short_of_data = False
        """A script, or something that one asked for, did not arrive."""
        self._stays = False
        self._navigation = navigation
        self._main_frame = ""
        self._documents = 0

    async def attach(self, tab: Page) -> None:
        tab.on("request", self._started)
        tab.on("requestfinished", lambda request: self.pending.discard(request))
        tab.on("requestfailed", self._failed)
        tab.on("response", self._answered)
        tab.on("websocket", lambda _: setattr(self, "sources", None))
        session = await tab.context.new_cdp_session(tab)
        session.on("Fetch.requestPaused", lambda event: self._steer(session, event))
        await session.send("Fetch.enable")

    @property
    def awaits_content(self) -> bool:
        """Whether its own site has yet to answer. Other sites' widgets often never finish."""
        address = self._navigation.address
        is_shell = self._navigation.is_whole is not None
        return any(is_shell or urls.same_site(request.url, address) for request in self.pending)

    def stay(self) -> None:
        """Keep the tab on this page, and stop waiting for what it has asked for so far."""
        self._stays = True
        self.pending.clear()

    def _started(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self.pending.add(request)
            self.requests += 1

    def _failed(self, request: Request) -> None:
        self.pending.discard(request)
        if _is_for_tab(request) and request.failure != "net::ERR_ABORTED":
            self.moved_to = self.moved_to or request.url
        is_shunned = "BY_CLIENT" in (request.failure or "")
        if request.resource_type in _BRINGS_CONTENT and not is_shunned:
            self.sources = None
        if request.resource_type in _SCRIPTED and not self._stays:
            self.is_short_of_data |= not is_shunned or request.url.startswith(FILE_ADDRESS)

    def _note_source(self, response: Response) -> None:
        kind, headers = response.request.resource_type, response.headers
        if kind not in _BRINGS_CONTENT | {"eventsource"} or not response.url.startswith(urls.WEB):
            return
        if kind == "document" and "pdf" in headers.get("content-type", ""):
            self.documents.append(response.url)
        self.is_short_of_data |= kind in _SCRIPTED and response.status >= 400
        version = headers.get("etag") or headers.get("last-modified")
        if self.sources is not None and version and response.ok and kind in _FILES:
            self.sources[response.url] = version
        else:
            self.sources = None

    def _answered(self, response: Response) -> None:
        if not _is_for_tab(response.request):
            self._note_source(response)
        if self._documents < 2 or not _is_for_tab(response.request) or response.status // 100 == 3:
            return
        self.pending &= {response.request}
        self.sources = None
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
        is_for_tab = kind == "Document" and self._main_frame in ("", frame)
        is_sending = self.only_reads and request["method"] not in ("GET", "HEAD", "OPTIONS")
        if (is_for_tab and self._stays) or (is_sending and not self._is_needless(url, kind)):
            self.blocked += 1
            return "Fetch.failRequest", {"errorReason": "Aborted"}
        if is_for_tab:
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
