"""Pages to store, and an embedder that is quick enough for thousands of steps."""

import re
import zlib
from datetime import UTC, datetime

import numpy as np

from scrapemind.page import Block, Page
from scrapemind.store import Collection, embed, search

URL = "https://example.org/shop"
PAGE = Collection.page(URL)
SITE = Collection.site("docs")


class WordEmbedder:
    """Hashed counts of words, so texts that share words lie close. It records its calls."""

    def __init__(self, name="words-64", *, remote=False, before_batch=lambda number: None):
        self.name, self.remote, self.before_batch = name, remote, before_batch
        self.batches = []

    @property
    def texts(self):
        return [text for batch in self.batches for text in batch]

    def embed(self, texts):
        self.before_batch(len(self.batches))
        self.batches.append(list(texts))
        return np.stack([self.embed_question(text) for text in texts])

    def embed_question(self, question):
        vector = np.full(int(self.name.rpartition("-")[2]), 0.01, np.float32)
        for word in re.findall(r"\w+", question.lower()):
            vector[zlib.crc32(word.encode()) % len(vector)] += 1
        return vector / np.linalg.norm(vector)


def page_of(*paragraphs, url=URL, **facts):
    """A page with one section for each paragraph."""
    blocks = []
    for n, text in enumerate(paragraphs):
        blocks += [Block("heading", f"Part {n}", level=1), Block("paragraph", text)]
    defaults = {"status": "ok", "fetched_at": datetime.now(UTC), "language": "en", "title": "Shop"}
    return Page(url=url, blocks=blocks, **({"final_url": url} | defaults | facts))


def long_paragraphs(count, word="item"):
    """Paragraphs of which each fills one chunk."""
    return [" ".join(f"{word}{n} is line {k}." for k in range(70)) for n in range(count)]


def index(store, collection, page, embedder=None):
    change = store.put(collection, page)
    embed(store, collection, embedder or WordEmbedder())
    return change


def find(store, collection, question, embedder=None, **options):
    embedder = embedder or WordEmbedder()
    vector = embedder.embed_question(question)
    return search(store, collection, question, embedder, vector, **options)


def bodies(hits):
    """The last line of each hit's passage."""
    return [hit.passage.text.rpartition("\n")[2] for hit in hits]


def files_holding(home, needle):
    needle = needle.encode() if isinstance(needle, str) else needle
    return [file.name for file in home.rglob("*") if needle in _content(file)]


def _content(path):
    """A running app makes and removes SQLite's side files all the time."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        return b""
