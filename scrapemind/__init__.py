"""Ask a web page a question: get the passage that answers it, or a plain refusal.

Names are imported when first used, so that a program pays only for the parts that it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from scrapemind.answering.loading import warm_up as warm_up
    from scrapemind.answering.target import Site as Site
    from scrapemind.answering.verbs import ask as ask
    from scrapemind.answering.verbs import ask_many as ask_many
    from scrapemind.answering.verbs import index as index
    from scrapemind.answering.verbs import search as search
    from scrapemind.errors import ScrapeMindError as ScrapeMindError
    from scrapemind.errors import UsageError as UsageError
    from scrapemind.evaluation import evaluate as evaluate
    from scrapemind.exporting import export as export
    from scrapemind.page import Page as Page
    from scrapemind.progress import Step as Step
    from scrapemind.reading import read as read
    from scrapemind.reading import read_many as read_many
    from scrapemind.reading.loader import PageLoader as PageLoader
    from scrapemind.results import Answer as Answer
    from scrapemind.results import FoundChunk as FoundChunk
    from scrapemind.results import Quote as Quote
    from scrapemind.results import Source as Source
    from scrapemind.retriever import ScrapeMindRetriever as ScrapeMindRetriever
    from scrapemind.settings import Settings as Settings
    from scrapemind.sites import CrawlSummary as CrawlSummary
    from scrapemind.sites import crawl as crawl
    from scrapemind.sites import refresh as refresh
    from scrapemind.sites import watch as watch
    from scrapemind.sites.reporting import report as report
    from scrapemind.store import clear_answers as clear_answers
    from scrapemind.store import forget as forget
    from scrapemind.store import history as history
    from scrapemind.store import stored as stored

_HOMES = {
    "answering.verbs": "ask ask_many search index",
    "answering.loading": "warm_up",
    "answering.target": "Site",
    "results": "Answer Quote FoundChunk Source",
    "reading": "read read_many",
    "page": "Page",
    "sites": "crawl refresh watch CrawlSummary",
    "store": "stored history forget clear_answers",
    "sites.reporting": "report",
    "exporting": "export",
    "evaluation": "evaluate",
    "reading.loader": "PageLoader",
    "retriever": "ScrapeMindRetriever",
    "settings": "Settings",
    "progress": "Step",
    "errors": "ScrapeMindError UsageError",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = list(_HOME_OF)

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'scrapemind' has no attribute {name!r}")
        return getattr(import_module(f"scrapemind.{_HOME_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
