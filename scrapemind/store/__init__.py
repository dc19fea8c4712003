"""Pages on disk. SQLite is the record; Chroma is an index that can be made from it again."""

from scrapemind.store.answers import cache_answer, cached_answer, clear_answers
from scrapemind.store.collection import Collection, PageFilter
from scrapemind.store.copies import PageInfo
from scrapemind.store.index.chroma_folder import warm_up
from scrapemind.store.index.embedding import embed, embed_ahead
from scrapemind.store.index.searching import Candidates, Hit, search
from scrapemind.store.meter import Meter, estimate_tokens
from scrapemind.store.prepared import Prepared, prepare
from scrapemind.store.store import Change, Store
from scrapemind.store.upkeep.forgetting import Forgotten, forget
from scrapemind.store.upkeep.histories import Version, history
from scrapemind.store.upkeep.inventory import Stored, stored

__all__ = [
    "Candidates",
    "Change",
    "Collection",
    "Forgotten",
    "Hit",
    "Meter",
    "PageFilter",
    "PageInfo",
    "Prepared",
    "Store",
    "Stored",
    "Version",
    "cache_answer",
    "cached_answer",
    "clear_answers",
    "embed",
    "embed_ahead",
    "estimate_tokens",
    "forget",
    "history",
    "prepare",
    "search",
    "stored",
    "warm_up",
]
