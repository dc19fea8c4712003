"""The one guarded fetch: every request for page content outside the browser is made here."""

import logging
import ssl
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import quote, urlsplit

import tenacity

from scrapemind import __version__, urls
from scrapemind.page import Access
from scrapemind.progress import Progress, Step
from scrapemind.reading import limits
from scrapemind.reading.http.body import read_local_file, receive
from scrapemind.reading.http.connections import Connections, Reply
from scrapemind.reading.http.credentials import Credentials
from scrapemind.reading.http.guard import Guard
from scrapemind.reading.http.response import ReadError, Response, Validators, strictest
from scrapemind.settings import Settings

log = logging.getLogger(__name__)

ROBOT_NAME = "ScrapeMind"
USER_AGENT = f"Mozilla/5.0 (compatible; {ROBOT_NAME}/{__version__})"

_HEADERS = {
    "user-agent": USER_AGENT,
    "accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "accept-encoding": "gzip, deflate, br",
}
_REDIRECTS = {301, 302, 303, 307, 308}
_PASSING = {408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524}
_ATTEMPTS = 3
_FIRST_WAIT = 0.5


def anything(_: str) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class FetchRequest:
    """The terms of one fetch."""

    page_url: str
    """The page on whose behalf it is made. Only its host may be private or get headers."""
    deadline: float
    known: Validators | None = None
    may_follow: Callable[[str], bool] = anything
    wants: Callable[[str], bool] = anything
    max_bytes: int | None = None


class Fetcher:
    """Follows redirects, keeps cookies and backs off, within the guard and the limits."""

    def __init__(
        self, settings: Settings, typed_urls: Iterable[str], progress: Progress, retry: bool
    ) -> None:
        typed = list(typed_urls)
        self.guard = Guard(settings, typed)
        self.credentials = Credentials(settings, typed)
        self._files = set() if settings.foreign_urls else {urls.identity(url) for url in typed}
        self._timeout = settings.timeout
        self._progress = progress
        self._attempts = _ATTEMPTS if retry else 1
        self._connections = Connections()

    def close(self) -> None:
        self._connections.close()

    def fetch(self, url: str, request: FetchRequest) -> Response:
        """The reply at the end of the redirects, whatever its status."""
        if not (address := urls.join(url, url)):
            return self._open_file(url)
        url = address
        access: Access = "public"
        for _ in range(limits.REDIRECTS + 1):
            response = self._get_patiently(url, request)
            response.access = access = strictest(access, response.access)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            # The header's bytes were read as Latin-1, but browsers take them for UTF-8.
            location = quote(response.headers["location"], bytes(range(33, 127)), "latin-1")
            url = onward(response, location, request)
        raise ReadError(
            "limit",
            f"The address redirects in a loop, or more than {limits.REDIRECTS} times. "
            "Open it in a browser and give the address that it ends at.",
        )

    def _get_patiently(self, url: str, request: FetchRequest) -> Response:
        def out_of_time(state: tenacity.RetryCallState) -> bool:
            return time.monotonic() + state.upcoming_sleep >= request.deadline

        def announce(state: tenacity.RetryCallState) -> None:
            self._progress(Step("wait", f"{urls.host(url)} is busy", 0, state.upcoming_sleep))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda response: response.status in _PASSING)
            | tenacity.retry_if_exception_type(ConnectionResetError),
            wait=_pause,
            stop=tenacity.stop_any(tenacity.stop_after_attempt(self._attempts), out_of_time),  # type: ignore[arg-type]
            before_sleep=announce,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            return retrying(self._get, url, request)
        except (OSError, HTTPException, UnicodeError) as error:
            raise self._explained(error, url) from None
        except ReadError as error:
            error.url = url
            raise

    def _get(self, url: str, request: FetchRequest) -> Response:
        scheme, host, port = _target(url)
        route = self.guard.route(host, request.page_url, request.deadline, scheme)
        access: Access = "private" if route.private else "public"
        if self.credentials.are_personal(url, request.page_url):
            access = "credentials"
        with self._connections.get(
            url, route, self._headers(url, request), request.deadline
        ) as reply:
            log.debug("GET %s: %d", urls.without_secrets(url), reply.status)
            response = Response(url, reply.status, _headers_of(reply), b"", access)
            if proxy := route.forwarder(port):
                proxy.check(reply.status, response.headers, host)
            self.credentials.keep_cookies(url, reply)
            if response.ok and not request.wants(response.content_type):
                reason = f"Files of the type {response.content_type} are skipped."
                raise ReadError("unsupported", reason, url, reply.status)
            receive(reply, response, request.max_bytes)
            return response

    def _headers(self, url: str, request: FetchRequest) -> dict[str, str]:
        jar = self.credentials.cookies_for(url)
        given = self.credentials.headers_for(url, request.page_url)
        headers = _HEADERS | jar | given
        if "cookie" in jar and "cookie" in given:
            headers["cookie"] += f"; {jar['cookie']}"
        if (known := request.known) and known.final_url == url:
            conditions = {"if-none-match": known.etag, "if-modified-since": known.last_modified}
            headers |= {name: v for name, v in conditions.items() if v and v.isprintable()}
        return headers

    def _explained(self, error: Exception, url: str) -> ReadError:
        host = urls.host(url)
        if proxy := self.guard.proxies.choose(*_target(url)):
            host += f" by way of the {proxy}"
        if isinstance(error, TimeoutError):
            reason = (
                f"{host} did not answer within {self._timeout:g} s. "
                "Try again later, or raise SCRAPEMIND_TIMEOUT."
            )
            return ReadError("timeout", reason, url)
        if isinstance(error, ssl.SSLCertVerificationError):
            reason = (
                f"The certificate of {host} cannot be trusted: {error.verify_message.rstrip('.')}. "
                "If it comes from your company's own authority, name that in SSL_CERT_FILE."
            )
        elif isinstance(error, ssl.SSLError):
            reason = f"No secure connection to {host} could be made. It may only speak http://."
        elif isinstance(error, OSError):
            cause = (error.strerror or "it hung up").lower()
            reason = f"{host} could not be reached: {cause}. Check the URL and your connection."
        else:
            reason = f"{host} did not answer in HTTP. Check the URL's scheme and port."
        return ReadError("network", reason, url)

    def _open_file(self, url: str) -> Response:
        if not url.startswith("file:///") or url not in self._files:
            raise ReadError("refused", "Only http and https URLs are read here.")
        return read_local_file(url)


def onward(response: Response, location: str, request: FetchRequest) -> str:
    """The URL that a redirect or a refresh leads to, if it may be followed."""
    target = urls.join(response.url, location)
    if target is None:
        reason = "The page redirects to something other than an http or https address."
        raise ReadError("refused", reason, response.url, response.status)
    if "#" not in target and "#" in response.url:  # An app's route outlives a redirect.
        target += response.url[response.url.index("#") :]
    target = urls.identity(target)
    if not request.may_follow(target):
        reason = f"The page redirects to {target}, which is not to be followed."
        raise ReadError("refused", reason, target, response.status)
    return target


def _target(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, urls.host(url), parts.port or (443 if parts.scheme == "https" else 80)


def _pause(state: tenacity.RetryCallState) -> float:
    asked = state.outcome and not state.outcome.failed and state.outcome.result().retry_after
    return float(asked or _FIRST_WAIT * 2 ** (state.attempt_number - 1))


def _headers_of(reply: Reply) -> dict[str, str]:
    """Of a repeated header the last counts, except for lists: of codings, and of robots."""
    headers = {name.lower(): value for name, value in reply.headers.items()}
    headers.pop("set-cookie", None)
    for name, separator in (("content-encoding", ","), ("x-robots-tag", "\n")):
        if values := reply.headers.get_all(name):
            headers[name] = separator.join(values)
    return headers
