"""ScrapeMind's search as a LangChain retriever."""

from datetime import date

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from pydantic import Field, InstanceOf

from scrapemind import Site, search
from scrapemind.results import FoundChunk
from scrapemind.settings import Settings


class ScrapeMindRetriever(BaseRetriever):
    """Gives the 4 chunks of a page, of several or of a crawled site that best fit a query.

    Pages are read, stored and kept fresh as `ask` does it. If none can be read, the call raises
    `ScrapeMindError`: an empty list would let a chain conclude that the page does not say.
    """

    target: str | list[str] | InstanceOf[Site] = Field(repr=False)  # A URL may hold a password.
    as_of: date | None = None
    settings: InstanceOf[Settings] | None = None

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        chunks = search(self.target, query, as_of=self.as_of, settings=self.settings)
        return [_document(chunk) for chunk in chunks]


def _document(chunk: FoundChunk) -> Document:
    metadata = {
        "source": chunk.url,
        "title": chunk.title,
        "headings": " > ".join(chunk.heading_path),
        "language": chunk.language,
        "fetched_at": chunk.fetched_at.isoformat(),
        "score": chunk.score,
    }
    return Document(chunk.text, id=chunk.id, metadata=metadata)
