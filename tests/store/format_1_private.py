"""Write the files that `test_upgrading.py` opens. It needs the code of release 0.1.0.

Run it as a script, from a checkout of that release. Every secret in it starts with `hush`.
"""

import gzip
import tempfile
from pathlib import Path

import scrapemind
from scrapemind.results import Answer
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store, cache_answer
from tests.support.server import Reply, Server, article


def page(text, *links):
    words = " ".join(f"{text} Line {n} of {text.lower()}" for n in range(12))
    anchors = "".join(f'<p>See <a href="{link}">this page</a> too.</p>' for link in links)
    return article(text, f"<p>{words}</p>{anchors}")


def write(server, settings):
    def index(url, **changes):
        scrapemind.index(url, settings=settings.replace(max_age=0, **changes))

    index(server.add("/account", [page("Please join."), page("Alice has 70 pounds.")]))
    index(f"{server.base}/account", headers={"Authorization": "Bearer hush-header"})
    for user in ("ann", "bob"):
        url = server.add(f"/report?id=7&access_token=hush-{user}-token", page(f"For {user}."))
        index(url)
    server.add("/file?X-Amz-Signature=hush-signed", page("Tea costs 5.", "/a?api_key=hush-link"))
    signed = Reply(status=302, headers={"Location": "/file?X-Amz-Signature=hush-signed"})
    index(server.add("/download", signed))

    files = ["/docs/file?token=hush-one", "/docs/file?token=hush-two"]
    server.add(files[0], page("Milk is white."))
    server.add(files[1], page("Coal burns slowly."))
    start = page("Welcome.", *files, "/docs/lost?token=hush-lost", "/out?sig=hush-denied")
    server.add("/docs/", start)
    seed = server.add("/docs/?token=hush-seed", start)
    scrapemind.crawl(seed, name="docs", delay=0, settings=settings)
    with Store(settings) as store:
        answer = Answer(status="not_found", question="Who?", message=url)
        cache_answer(store, "key", answer, [Collection.page(url)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server() as server:
        write(server, Settings(home=home))
        for name in ("store", "answers"):
            data = gzip.compress(Path(home, f"{name}.sqlite3").read_bytes(), mtime=0)
            Path(__file__).with_name(f"format_1_private_{name}.sqlite3.gz").write_bytes(data)
