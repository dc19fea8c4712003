"""The LangChain loader: `WebBaseLoader`, with ScrapeMind's fetching and extraction."""

import asyncio
import logging
import warnings
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from scrapemind import urls as addresses
from scrapemind.page import Page
from scrapemind.progress import Progress, silent
from scrapemind.reading.http.response import ReadError
from scrapemind.reading.reader import PageReader
from scrapemind.reading.verbs import read_many
from scrapemind.settings import Settings

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

# On import the package asks for a User-Agent, which we set ourselves, and announces its sunset.
logging.getLogger("langchain_community.utils.user_agent").setLevel(logging.ERROR)
with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    from langchain_community.document_loaders.web_base import WebBaseLoader


class _NoSession:
    """Stands in for the stock session, so that no inherited method can get round the guard."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"PageLoader has no session.{name}: use Settings instead.")


class PageLoader(WebBaseLoader):
    """Loads web pages, PDFs and local files as Markdown, one `Document` for each.

    `load` raises `ReadError` for a page that cannot be read, unless `continue_on_failure` is set.
    """

    def __init__(
        self,
        web_path: str | Sequence[str],
        settings: Settings | None = None,
        progress: Progress = silent,
        *,
        continue_on_failure: bool = False,
    ) -> None:
        super().__init__(web_path, session=_NoSession(), continue_on_failure=continue_on_failure)
        self.settings = settings or Settings()
        self.progress = progress

    def pages(self, known: Mapping[str, Page] | None = None) -> Iterator[Page]:
        """A page for each URL, in order, even if it is unreadable."""
        return (document.metadata["page"] for document in self.lazy_load(known, with_pages=True))

    def lazy_load(
        self, known: Mapping[str, Page] | None = None, *, with_pages: bool = False
    ) -> Iterator[Document]:
        """Copies in `known`, by their `url`, are revalidated instead of being read again.

        `with_pages` gives a document for every URL, with its `Page` in `metadata["page"]`.
        """
        for page in read_many(
            self.web_paths, settings=self.settings, progress=self.progress, known=known
        ):
            if with_pages:
                yield Document(page.markdown, metadata={**_metadata(page), "page": page})
            elif page.status != "unreadable":
                yield Document(page.markdown, metadata=_metadata(page))
            elif not self.continue_on_failure:
                reason = f"{page.url}: {page.reason}"
                raise ReadError(page.problem or "empty", reason, page.url, page.http_status)

    def alazy_load(self) -> AsyncIterator[Document]:
        return BaseLoader.alazy_load(self)

    async def aload(self) -> list[Document]:  # type: ignore[override]
        return await BaseLoader.aload(self)

    def scrape(self, parser: str | None = None) -> "BeautifulSoup":
        """The page's HTML as it was served."""
        return self.scrape_all([self.web_path], parser)[0]

    def scrape_all(self, urls: list[str], parser: str | None = None) -> list["BeautifulSoup"]:
        from bs4 import BeautifulSoup

        return [BeautifulSoup(text, parser or self.default_parser) for text in self._texts(urls)]

    async def fetch_all(self, urls: list[str]) -> Any:
        return await asyncio.to_thread(lambda: list(self._texts(urls)))

    def _texts(self, urls: list[str]) -> Iterator[str]:
        typed = [addresses.from_user(url, files=not self.settings.foreign_urls) for url in urls]
        with PageReader(self.settings, typed, self.progress) as reader:
            for response in map(reader.fetch, typed):
                if not response.ok:
                    reason = f"{response.url} answered HTTP {response.status}. Check the URL."
                    raise ReadError("http", reason, response.url, response.status)
                yield response.text


def _metadata(page: Page) -> dict[str, str]:
    """Strings only and no empty ones, which every vector store accepts."""
    names = ("title", "language", "published", "updated", "content_type", "status", "reason")
    return {"source": page.final_url, "fetched_at": page.fetched_at.isoformat()} | {
        name: value for name in names if (value := getattr(page, name))
    }
