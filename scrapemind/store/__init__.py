"""Pages on disk. SQLite is the record; Chroma is an index that can be made from it again."""

from scrapemind.store.answers import cache_answer, cached_answer, clear_answers
from scrapemind.store.chroma_folder import warm_up
from scrapemind.store.collection import Collection, Narrow
from scrapemind.store.copies import Copy
from scrapemind.store.embedding import embed
from scrapemind.store.forgetting import Forgotten, forget
from scrapemind.store.histories import Version, history
from scrapemind.store.inventory import Stored, stored
from scrapemind.store.meter import Meter, estimate_tokens
from scrapemind.store.prepared import Prepared, prepare
from scrapemind.store.searching import Candidates, Hit, search
from scrapemind.store.store import Change, Store

__all__ = [
    "Candidates",
    "Change",
    "Collection",
    "Copy",
    "Forgotten",
    "Hit",
    "Meter",
    "Narrow",
    "Prepared",
    "Store",
    "Stored",
    "Version",
    "cache_answer",
    "cached_answer",
    "clear_answers",
    "embed",
    "estimate_tokens",
    "forget",
    "history",
    "prepare",
    "search",
    "stored",
    "warm_up",
]
