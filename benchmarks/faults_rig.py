"""What the fault runs share: a site that changes, the real command, and a store's true state."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from benchmarks.crawl import WORDS
from scrapemind.models.embedder import Embedder
from scrapemind.models.embedders import embedder_for
from scrapemind.progress import silent
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store, search
from tests.conftest import KEPT
from tests.support.server import Reply, Server, article
from tests.support.site import links, with_etag

NAME = "ferries"
PORTS = "Arden Belmont Calder Dunmore Elgin Fenwick Garrow Halden Inver Jura Kelso Lorne".split()  # noqa: SIM905
PATIENCE = 300


@dataclass
class Tally:
    """Counts to print, and a line for each broken promise."""

    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    def count(self, name: str) -> None:
        with self._lock:
            self.counts[name] += 1

    def check(self, promise: str, kept: object, detail: object = "") -> None:
        self.count(f"{promise}: checked")
        if not kept:
            self.count(f"{promise}: failed")
            self.faults.append(f"{promise}: {str(detail)[:600]}")
            print(f"  FAULT {self.faults[-1]}", flush=True)

    def show(self) -> None:
        for name, count in self.counts.items():
            if name.endswith(": checked"):
                promise = name.removesuffix(": checked")
                print(f"  {promise}: {count - self.counts[f'{promise}: failed']} of {count}")
            elif not name.endswith(": failed"):
                print(f"  {name}: {count}")


class Ferries:
    """A page for each port. Its fare tells its edition, and its every section names both."""

    def __init__(self, server: Server, sections: int = 3) -> None:
        self.server, self.sections = server, sections
        self.start = server.base + "/"
        self.editions: dict[str, int] = {}
        self.publish(dict.fromkeys(PORTS, 0))

    def url(self, port: str) -> str:
        return self.start + port

    def publish(self, editions: dict[str, int]) -> None:
        """Serve these ports at these editions. Any other port is gone."""
        for port in PORTS:
            gone = port not in editions
            self.server.add(f"/{port}", Reply("Gone", 410) if gone else partial(self._page, port))
        self.editions = dict(editions)
        listing = "<p>Choose the port that you wish to sail to.</p>" + links(*editions)
        self.server.add("/", with_etag(article("Ferries", listing)))

    def _page(self, port: str, request: object) -> Reply:
        return with_etag(ferry_page(port, self.editions[port], self.sections))(request)


def ferry_page(port: str, edition: int, sections: int) -> str:
    body = f"<p>The adult fare to {port} is {100 + edition} pounds.</p>"
    for number in range(sections):
        rng = random.Random(f"{port} {number}")
        notes = (f"The {' '.join(rng.choices(WORDS, k=7))} is on the quay." for _ in range(4))
        body += f"<h2>Berth {number}</h2><p>It is called {mark(port)}{edition}.</p>"
        body += f"<p>{' '.join(notes)}</p>"
    return article(f"Sailing to {port}", body)


def mark(port: str) -> str:
    """A word that only the text of this port's page has."""
    return f"zq{port.lower()}"


def fare_question(port: str) -> str:
    return f"What is the adult fare to {port}?"


def environment(home: Path, **variables: str) -> dict[str, str]:
    """No key or setting of the user's, and no host but loopback."""
    ours = ("SCRAPEMIND_", "GOOGLE_", "GEMINI_", "OPENAI_")
    kept = {k: v for k, v in os.environ.items() if k in KEPT or not k.startswith(ours)}
    fixed = {"SCRAPEMIND_MODEL": "local-small", "SCRAPEMIND_ONLY_HOSTS": "127.0.0.1"}
    return kept | fixed | {"SCRAPEMIND_HOME": str(home)} | variables


def command(*args: object) -> list[str]:
    return [sys.executable, "-m", "scrapemind", *map(str, args)]


def run(home: Path, *args: object, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command(*args),
        env=environment(home, **variables),
        cwd=home.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def must(home: Path, *args: object) -> Any:
    """The last JSON line of a command that has no reason to fail."""
    done = run(home, *args, "--json")
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"{args} failed: {done.stdout}{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def crawling(site: Ferries) -> tuple[str, ...]:
    return ("crawl", site.start, "--name", NAME, "--delay", "0")


@dataclass(frozen=True)
class Served:
    """One page, as searches that ask for everything find it."""

    content_hash: str
    chunk_ids: tuple[str, ...]
    by_keywords: frozenset[str]
    by_vector: frozenset[str]
    versions: int


State = dict[tuple[Collection, str], Served]


def state_of(home: Path) -> State:
    """Every page in service. Raises if the store does not open or SQLite finds it unsound."""
    settings = Settings(home=home, embedder="local")
    embedder, state = embedder_for(settings, ["en"], silent), State()
    with Store(settings) as store:
        checks = store.db.column("PRAGMA integrity_check")
        if checks != ["ok"] or store.db.rows("PRAGMA foreign_key_check"):
            raise ValueError(f"The database is unsound: {checks}")
        for kind, name in store.db.rows("SELECT kind, name FROM collections"):
            state |= _served(store, Collection(kind, name), embedder)
    return state


def _served(store: Store, collection: Collection, embedder: Embedder) -> State:
    words = "fare berth quay port"
    found = search(store, collection, words, embedder, embedder.embed([words])[0], limit=5000)
    versions = "SELECT count(*) FROM pages g JOIN versions ON page = g.id WHERE collection = ?"
    return {
        (collection, copy.url): Served(
            copy.content_hash,
            tuple(chunk.id for chunk in store.chunks(collection, copy.url)),
            frozenset(hit.passage.text for hit in found.by_keywords if hit.chunk.url == copy.url),
            frozenset(hit.passage.text for hit in found.by_vector if hit.chunk.url == copy.url),
            store.db.value(f"{versions} AND url = ?", (store.find(collection), copy.url)),
        )
        for copy in store.page_infos(collection)
    }


def halves(state: State, *wholes: State) -> list[str]:
    """The pages served as none of `wholes` has them. Only a site may lack vectors for a while."""

    def is_whole(page: Served, like: Served, kind: str) -> bool:
        same = (page.chunk_ids, page.by_keywords) == (like.chunk_ids, like.by_keywords)
        early = kind == "site" and page.by_vector <= like.by_vector
        return same and (early or page.by_vector == like.by_vector)

    return [
        key[1]
        for key, page in state.items()
        if not any(key in whole and is_whole(page, whole[key], key[0].kind) for whole in wholes)
    ]


def differences(state: State, wanted: State) -> list[str]:
    return [
        f"{key[0].kind} {key[1]}"
        for key in state.keys() | wanted.keys()
        if state.get(key) != wanted.get(key)
    ]


def holding(folder: Path, text: str) -> list[str]:
    """The files under a folder whose name or bytes have the text."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [f.name for f in files if text in str(f) or text.encode() in f.read_bytes()]
