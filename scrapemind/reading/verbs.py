"""Reading pages without storing them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from itertools import islice
from pathlib import Path
from threading import Thread

from scrapemind import urls as addresses
from scrapemind.errors import UsageError
from scrapemind.page import Page
from scrapemind.progress import Progress, silent
from scrapemind.reading.outcome import failed
from scrapemind.reading.reader import Reader
from scrapemind.reading.response import ReadError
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
    with Reader(settings, [url], progress) as reader:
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

    with Reader(settings, typed, progress) as reader:
        yield from _in_order(page, targets)


def _target(typed: str, settings: Settings) -> str | Page:
    try:
        return addresses.from_user(typed, files=not settings.foreign_urls)
    except UsageError as error:
        return failed(addresses.redact(typed), ReadError("refused", str(error)))


def _in_order(work: Callable[[str | Page], Page], targets: list[str | Page]) -> Iterator[Page]:
    """A parallel `map` that runs only a little ahead. Its threads never hold up Ctrl-C."""

    def start(target: str | Page) -> Future[Page]:
        future: Future[Page] = Future()

        def run() -> None:
            try:
                future.set_result(work(target))
            except Exception as error:  # noqa: BLE001 - raised again by `result`
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        return future

    started = map(start, targets)
    running = deque(islice(started, _SIDE_BY_SIDE))
    while running:
        page = running.popleft().result()
        running.extend(islice(started, 1))
        yield page
