"""The names of an export's files."""

import hashlib
import re
import unicodedata
from urllib.parse import unquote

MANIFEST = "manifest.json"
CHUNKS, EMBEDDINGS = "chunks.jsonl", "embeddings.jsonl"
QUALITY, QUALITY_PAGES, QUALITY_WEEKS = "quality.json", "quality.csv", "quality-weeks.csv"
SNAPSHOTS, PAGES = "snapshots", "pages"

FILES = (CHUNKS, EMBEDDINGS, QUALITY, QUALITY_PAGES, QUALITY_WEEKS, MANIFEST)
"""The manifest comes last, because it is what marks an export as complete."""
FOLDERS = (SNAPSHOTS, PAGES)

PAGE_FILE = re.compile(r"[a-z0-9-]+-[0-9a-f]{20}\.(html|json)")
_SLUG_CHARS = 60


def stem_of(url: str) -> str:
    """A name that depends on the URL alone, and is safe and distinct on every file system.

    The words are for people. The hash keeps apart URLs that differ in anything else, such as
    letter case, and keeps a page called `con` or `nul` from naming a device on Windows.
    """
    path = unicodedata.normalize("NFKD", unquote(url.partition("://")[2].partition("/")[2]))
    plain = re.sub(r"\.html?$", "", path.encode("ascii", "ignore").decode().lower())
    slug = "-".join(re.findall("[a-z0-9]+", plain))[-_SLUG_CHARS:].lstrip("-")
    return f"{slug or 'page'}-{hashlib.sha256(url.encode()).hexdigest()[:20]}"
