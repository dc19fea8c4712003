"""What a fetch gives: the bytes that arrived, or the reason that none did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from scrapemind.errors import ScrapeMindError
from scrapemind.page import Access, Problem


class ReadError(ScrapeMindError):
    """A URL gave nothing to read. `PageReader.read` turns this into an `unreadable` page."""

    exit_code = 4

    def __init__(
        self, problem: Problem, reason: str, url: str = "", http_status: int | None = None
    ) -> None:
        super().__init__(problem, reason, url, http_status)
        self.problem, self.reason, self.url, self.http_status = problem, reason, url, http_status

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server say that a page has not changed since it was read at `final_url`."""

    final_url: str
    etag: str = ""
    last_modified: str = ""


@dataclass
class Response:
    """A reply of any status, at the end of its redirects, or the bytes of a local file."""

    url: str
    status: int | None
    """None for a local file."""
    headers: Mapping[str, str] = field(repr=False)
    """By lower-case name."""
    body: bytes = field(repr=False)
    access: Access = "public"
    cut_short: bool = False
    """The connection broke, or time ran out, before the end of the body."""

    @property
    def ok(self) -> bool:
        return self.status is None or 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        label = self.headers.get("content-type", "")
        return label.replace(",", ";").partition(";")[0].strip().lower()

    @cached_property
    def text(self) -> str:
        """The body, decoded as a browser would."""
        from w3lib.encoding import html_to_unicode

        return html_to_unicode(self.headers.get("content-type"), self.body, url=self.url)[1]

    @property
    def retry_after(self) -> float | None:
        """Seconds that the server asks us to wait."""
        value = self.headers.get("retry-after", "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value[:12])
        try:
            moment = parsedate_to_datetime(value)
        except (ValueError, OverflowError):
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        return max(0.0, (moment - datetime.now(UTC)).total_seconds())


def strictest(*accesses: Access) -> Access:
    """The access of a page that was put together from several replies."""
    return max(accesses, key=("public", "private", "credentials", "file").index)
