"""A loopback site that a test builds, crawls, changes and searches."""

import json
import random
import time
import zlib
from pathlib import Path

from scrapemind.sites import crawl, decisions, refresh
from scrapemind.store import Collection, PageFilter, Store, crawls, search
from tests.support.server import Reply, article

NAME = "site"
SITE = Collection.site(NAME)
_STARTS, _ENDS = ("bra", "cle", "dro", "fli", "gru", "ple", "sno"), ("ck", "mp", "nd", "st", "wn")
_WORDS = [start + end for start in _STARTS for end in _ENDS]


def prose(seed, words=80):
    """A paragraph that resembles no other seed's."""
    return f"<p>{' '.join(random.Random(seed).choices(_WORDS, k=words)).capitalize()}.</p>"


def links(*paths):
    return "<ul>" + "".join(f'<li><a href="{path}">Go on</a></li>' for path in paths) + "</ul>"


def with_etag(html):
    etag = f'"{zlib.crc32(html.encode())}"'
    return lambda request: (
        Reply("", 304)
        if request.headers.get("If-None-Match") == etag
        else Reply(html, headers={"ETag": etag})
    )


class Site:
    def __init__(self, server, settings):
        self.server, self.settings, self.base = server, settings, server.base

    def page(self, path, fact="", to=(), *, like=None, head="", lang="en"):
        """Serve a page with a `fact` and links. Pages `like` one path have its title and prose."""
        body = prose(like or path) + (f"<p>{fact}</p>" if fact else "") + links(*to)
        html = article(f"About {like or path}", body, lang).replace("</head>", f"{head}</head>")
        return self.server.add(path, with_etag(html))

    def pages(self, count, start="/"):
        """A first page that links to `count` others; the nth holds the word `factN`."""
        paths = [f"{start}p{n}" for n in range(count)]
        self.page(start, to=paths)
        for n, path in enumerate(paths):
            self.page(path, f"It holds fact{n}.")
        return paths

    def text(self, path, body, content_type="text/plain"):
        self.server.add(path, Reply(body, headers={"Content-Type": content_type}))

    def crawl(self, start="/", **options):
        defaults = {"name": NAME, "delay": 0, "embed": False, "settings": self.settings}
        return crawl(start if isinstance(start, Path) else self.base + start, **defaults | options)

    def scoped(self, seeds=("/",), **keys):
        """Write a scope file. JSON's strings, numbers and lists are TOML's too."""
        keys = {"seeds": [self.base + seed for seed in seeds], **keys}
        tables = {key: keys.pop(key) for key in ("depth", "refresh") if key in keys}
        keys |= {f"{t}.{json.dumps(k)}": v for t, rows in tables.items() for k, v in rows.items()}
        path = Path("scope.toml")
        path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
        return path

    def refresh(self, everything=True, **options):
        defaults = {"embed": False, "settings": self.settings}
        (summary,) = refresh(NAME, everything=everything, **defaults | options)
        return summary

    def found(self, word, **narrow):
        """The paths of the pages that answer to a keyword."""
        with Store(self.settings) as store:
            hits = search(store, SITE, word, page_filter=PageFilter(**narrow)).by_keywords
        return {self._path(hit.chunk.url) for hit in hits}

    def stored(self):
        return set(self.copies())

    def copies(self):
        with Store(self.settings) as store:
            return {self._path(copy.url): copy for copy in store.page_infos(SITE)}

    def state(self, name=NAME):
        """All that must not depend on how the site was crawled."""
        site = Collection.site(name)
        with Store(self.settings) as store:
            return {
                copy.url: (
                    copy.content_hash,
                    copy.duplicate,
                    [c.id for c in store.chunks(site, copy.url)],
                )
                for copy in store.page_infos(site)
            }

    def decisions(self, **options):
        found = decisions(NAME, settings=self.settings, **options)
        return {self._path(decision.url): decision for decision in found}

    def records(self, kind):
        with Store(self.settings) as store:
            found = list(store.crawl_tables(SITE).load(kind))
        return found if kind is crawls.CrawlRun else {self._path(r.url): r for r in found}

    def age(self, days):
        """Move all that the crawl has recorded into the past."""
        times = ("found_at", "checked_at", "read_at", "due_at", "missing_since")
        shifted = ", ".join(f"{name} = max(0, {name} - :by)" for name in times)
        with Store(self.settings) as store:
            store.db.run(f"UPDATE crawl_urls SET {shifted}", {"by": days * 86_400})

    def asked(self):
        """The paths of the pages requested since the last call."""
        requests, self.server.requests = self.server.requests, []
        return [r.path for r in requests if not r.path.endswith(("robots.txt", ".xml"))]

    def _path(self, url):
        return url.removeprefix(self.base)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def mixed_site(site, count):
    """Pages with boilerplate that the early ones lack, and with copies among them."""
    paths = site.pages(count)
    for n, path in enumerate(paths):
        notice = "<p>All rights are reserved by the owners of this site.</p>" * (n > count / 3)
        like = n - n % 2 if n < 6 else n
        site.server.add(path, article(f"Page {like}", prose(like) + notice))
    return paths
