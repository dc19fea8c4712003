"""Use a key, a header, a cookie and a URL's password in every command, then look for them."""

import base64
import json
from pathlib import Path
from urllib.parse import quote

from benchmarks import faults_rig as rig
from benchmarks.faults_rig import NAME, PORTS, Ferries, Tally
from scrapemind.settings import Settings
from scrapemind.store import Collection, Store
from tests.support.gemini import KEY, Gemini, error
from tests.support.server import Reply, Server, article

PASSWORD, TOKEN, COOKIE, GRANTED = "pw/7Hq2xLm", "tok-9fK3vRw8", "ck-5Zt8Nb4d", "set-2Wd6Yc1j"
WRONG_KEY = "AQ.wrong-key-4Jp7Ue0s"
BASIC = base64.b64encode(f"ann:{PASSWORD}".encode()).decode()
SECRETS = {
    "the key": KEY,
    "the wrong key": WRONG_KEY,
    "the header": TOKEN,
    "the cookie": COOKIE,
    "a cookie that the server set": GRANTED,
    "the password": PASSWORD.partition("/")[2],  # The part that no quoting changes.
    "the password in base 64": BASIC,
}
SCRIPTED = article(
    "Tides",
    '<div id="root"></div><script>root.innerHTML = "<p>High tide is at noon.</p>"</script>',
)


def secrets(scratch: Path) -> Tally:
    tally, home, out = Tally(), scratch / "home", scratch / "out"
    out.mkdir()
    jar = scratch / "cookies.txt"
    jar.write_text(f"# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{COOKIE}\n")
    with Server() as server, Gemini() as gemini:
        service = {"SCRAPEMIND_GEMINI_URL": gemini.base, "OPENAI_API_BASE": f"{gemini.base}/v1"}
        gemini.replies.append(error(400, "INVALID_ARGUMENT", f"The key {KEY} is not allowed."))
        for key, args in _commands(server, jar, out):
            done = rig.run(home, *args, "-v", GOOGLE_API_KEY=key, OPENAI_API_KEY=key, **service)
            for stream, text in (("output", done.stdout), ("log", done.stderr)):
                lines = [line for line in text.splitlines() if _leaked(line)]
                tally.check(f"a command's {stream} has no secret", not lines, f"{args[0]}: {lines}")
            tally.count(f"commands that exited with {done.returncode}")
        sent = str([request.headers for request in server.requests])
        for secret in (TOKEN, COOKIE, BASIC):
            tally.check("a secret reached the site, so it was in play", secret in sent, secret)
        tally.check("the key reached the model", any(c.status == 200 for c in gemini.calls))
        told = _leaked(str([call.body for call in gemini.calls]))
        tally.check("no prompt has a secret", not told, told)
    for folder, name in ((home, "a store file"), (out, "an exported file")):
        for file in filter(Path.is_file, folder.rglob("*")):
            found = _leaked(f"{file} {file.read_bytes().decode('latin-1')}")
            tally.check(f"{name} has no secret", not found, f"{file}: {found}")
    for page in _unpacked(home):
        tally.check("a stored page has no secret, once unpacked", not _leaked(page), page)
    return tally


def _commands(server: Server, jar: Path, out: Path) -> list[tuple[str, tuple[object, ...]]]:
    """Each with the key to run it under. They succeed, are refused, or are wrong calls."""
    site, port = Ferries(server, sections=1), PORTS[0]
    base = server.base.replace("//", f"//ann:{quote(PASSWORD, safe='')}@")
    page, question = f"{base}/{port}", rig.fare_question(port)
    server.add("/moved", Reply("", 302, {"Location": f"/{port}", "Set-Cookie": f"s={GRANTED}"}))
    server.add("/refused", Reply("Sign in", 401))
    server.add("/cut", Reply(article("Cut", "<p>Words.</p>" * 99), cut_at=200))
    server.add("/tides", SCRIPTED)
    signed = ("-H", f"X-Token: {TOKEN}", "--cookies", jar)
    troubled = [f"{base}/{path}" for path in ("moved", "refused", "absent", "cut")]
    batch, scope = jar.with_name("batch.jsonl"), out / "scope.toml"
    rows = [{"url": url, "question": question} for url in (page, troubled[1], f"{base}:x/")]
    batch.write_text("\n".join(map(json.dumps, [*rows, {"url": page}])) + f'\n{{"url": "{page}"')
    commands = [
        ("read", page, *troubled, f"{base}:x/", f"ftp{page[4:]}", *signed, "--json"),
        ("read", f"{base}/tides", "--render", "always", *signed),
        ("ask", page, question, "--chunks", "--model", "gemini", *signed),
        ("ask", page, *troubled, question, "--model", "gemini", *signed, "--json"),
        ("ask", "--batch", batch, *signed),
        ("eval", batch, *signed, "--json"),
        ("crawl", f"{base}/", "--name", NAME, "--delay", 0, "--write-scope", scope, *signed),
        ("crawl", f"{base}/", "--delay", 0, "--no-embed", *signed, "--json"),
        ("refresh", "--all", "--no-embed", *signed, "--json"),
        ("search", "--site", NAME, question, "--json"),
        *[(verb, NAME, "--json") for verb in ("decisions", "report")],
        *[(verb, url, "--json") for verb in ("history", "report") for url in (page, troubled[2])],
        ("export", NAME, out / "site", "--vectors"),
        ("export", page, out / "page", "--json"),
        ("list", "--json"),
        ("doctor", "--json"),
        ("forget", f"{base}/{PORTS[1]}", "--yes"),
        ("forget", troubled[2], "--yes"),
        ("ask", "--site", page, question),
        ("read", site.start, "-H", f"X-Token {TOKEN}"),
        ("read", site.start, "--render", page),
        ("list", page),
    ]
    refused = [("ask", page, "Any berth?", "--model", model) for model in ("gemini", "openai:x")]
    return [(KEY, args) for args in commands] + [(WRONG_KEY, args) for args in refused]


def _leaked(text: str) -> list[str]:
    return [name for name, secret in SECRETS.items() if secret.lower() in text.lower()]


def _unpacked(home: Path) -> list[str]:
    """Pages are stored compressed, where a search of the bytes would miss a secret."""
    with Store(Settings(home=home)) as store:
        named = store.db.rows("SELECT kind, name FROM collections")
        collections = [Collection(kind, name) for kind, name in named]
        return [repr(store.page(c, copy.url)) for c in collections for copy in store.page_infos(c)]
