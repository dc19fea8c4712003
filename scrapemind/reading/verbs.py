"""Reading pages without storing them."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from scrapemind import urls as addresses
from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.parallel import in_order
from scrapemind.progress import Progress, silent
from scrapemind.reading.http.response import ReadError
from scrapemind.reading.outcome import failed
from scrapemind.reading.reader import PageReader
from scrapemind.settings import Settings

_SIDE_BY_SIDE = 6


def read(
    url: str,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    screenshot: str | Path | None = None,
) -> Page:
    """The page at a URL or path. One that cannot be read has the status `unreadable`.

    `screenshot` names a PNG file in which to save how a web page looked.
    """
    settings = settings or Settings()
    url = addresses.from_user(url, files=not settings.foreign_urls)
    with PageReader(settings, [url], progress) as reader:
        return reader.read(url, screenshot=Path(screenshot).expanduser() if screenshot else None)


def read_many(
    urls: Iterable[str],
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    known: Mapping[str, Page] | None = None,
) -> Iterator[Page]:
    """A page for each URL, in order, read side by side. A malformed URL is `unreadable`.

    Copies in `known`, by their `url`, are revalidated instead of being read again.
    """
    settings, known = settings or Settings(), known or {}
    targets = [_target(url, settings) for url in ([urls] if isinstance(urls, str) else urls)]
    typed = [target for target in targets if isinstance(target, str)]

    def page(target: str | Page) -> Page:
        if isinstance(target, Page):
            return target
        return reader.read(target, known=known.get(addresses.identity(target)))

    with PageReader(settings, typed, progress) as reader:
        yield from (done.result() for done in in_order(page, targets, _SIDE_BY_SIDE))


def _target(typed: str, settings: Settings) -> str | Page:
    try:
        return addresses.from_user(typed, files=not settings.foreign_urls)
    except UsageError as error:
        return failed(addresses.redact(typed), ReadError("refused", str(error)))
