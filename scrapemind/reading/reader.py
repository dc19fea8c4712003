"""`Reader` takes a URL through fetching, the right format's reader and the browser to a `Page`."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from scrapemind import urls
from scrapemind.page import Page
from scrapemind.progress import Progress, Step, silent
from scrapemind.reading import outcome
from scrapemind.reading.fetch import Errand, Fetcher, anything
from scrapemind.reading.formats.sniff import format_of
from scrapemind.reading.formats.text import read_text
from scrapemind.reading.html import Extraction, extract
from scrapemind.reading.language import language_of
from scrapemind.reading.response import ReadError, Response, Validators, strictest
from scrapemind.settings import Settings


class Reader:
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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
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
        return self._fetcher.fetch(url, Errand(url, self._deadline(), known, may_follow))

    def read(
        self,
        url: str,
        *,
        known: Page | Validators | None = None,
        may_follow: Callable[[str], bool] = anything,
        wants: Callable[[str], bool] = anything,
        screenshot: Path | None = None,
    ) -> Page:
        """The page at an absolute URL. One that cannot be read is a result, not an error.

        If a `known` page has not changed, it comes back with a new `fetched_at`; bare validators
        give a page with `http_status` 304 and no content. `may_follow` is asked before each
        redirect, and a vetoed target is the `final_url` of a `refused` page. `wants` is asked
        about the content type before a body is downloaded.
        """
        url = urls.identity(url)
        self._progress(Step("fetch", url))
        errand = Errand(url, self._deadline(), self._validators(known), may_follow, wants)
        try:
            response, extraction = self._arrive(errand)
        except ReadError as error:
            return outcome.failed(url, error)
        page = outcome.page_of(url, response)
        if response.status == 304 and errand.known:
            return _unchanged(page, known)
        try:
            self._read_body(page, response, extraction)
        except ReadError as error:
            outcome.mark_unreadable(page, error.problem, error.reason)
        return _finished(page, response)

    def _read_body(self, page, response, extraction):
        if extraction:
            outcome.fill(page, extraction.document)
            if extraction.status != "ok":
                reason = outcome.arrived(page, extraction.why, "")
                mark = (
                    outcome.mark_partial
                    if extraction.status == "partial"
                    else outcome.mark_unreadable
                )
                if response.ok:
                    mark(page, extraction.problem, reason)
        else:
            outcome.fill(page, read_text(response.text))
        if not response.ok:
            outcome.mark_unreadable(page, "http", outcome.http_error(page))

    def _deadline(self) -> float:
        return time.monotonic() + self._settings.timeout

    def _validators(self, known: Page | Validators | None) -> Validators | None:
        if isinstance(known, Page):
            return Validators(known.final_url, known.etag, known.last_modified)
        return known

    def _arrive(self, errand: Errand) -> tuple[Response, Extraction | None]:
        response = self._fetcher.fetch(errand.page_url, errand)
        if format_of(response) != "html":
            return response, None
        return response, extract(response.text, response.url, selector=self._settings.selector)


def _unchanged(page: Page, known: Page | Validators | None) -> Page:
    if isinstance(known, Page):
        access = strictest(known.access, page.access)
        return replace(known, fetched_at=page.fetched_at, access=access)
    return page


def _finished(page: Page, response: Response) -> Page:
    page.language = language_of(page)
    return page
