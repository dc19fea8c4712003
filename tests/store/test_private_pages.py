"""A stored page belongs to the credentials that it was read with."""

from base64 import b64decode
from datetime import UTC, datetime
from http.cookiejar import MozillaCookieJar
from pathlib import Path
from urllib.parse import parse_qs
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

import scrapemind
from scrapemind.errors import ScrapeMindError, UsageError
from tests.support.exported import tree
from tests.support.server import Reply, _Handler, article
from tests.support.stored import files_holding

QUESTION = "What is the balance?"
ALICE, BOB, EVE = "alice-7f3a9c1e", "bob-55d0e2b4a1", "eve-0b1c2d3e4f"
WAYS = ["header", "cookie", "password", "query"]


class Bank:
    """Each token, however it is sent, sees its own balance."""

    def __init__(self, server, settings):
        self.server, self.settings, self.url = server, settings, f"{server.base}/account"
        self.balances, self.down = {ALICE: 135, BOB: 870}, False
        server.fallback = self.reply

    def reply(self, request):
        sent = f"{request.path} {request.headers}"
        if (login := request.headers.get("Authorization", "")).startswith("Basic"):
            sent += b64decode(login.split()[1]).decode()
        token = next((token for token in self.balances if token in sent), None)
        if self.down or not token:
            return Reply("No.", 400 if self.down else 401)
        return article("Account", f"<p>The balance is {self.balances[token]} pounds.</p>")

    def as_user(self, token, way, **changes):
        Path("cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{token}")
        url, given = {
            "header": (self.url, {"headers": {"Authorization": f"Bearer {token}"}}),
            "cookie": (self.url, {"cookies": "cookies.txt"}),
            "password": (self.url.replace("//", f"//me:{token}@"), {}),
            "query": (f"{self.url}?access_token={token}", {}),
        }[way]
        return url, self.settings.replace(**given, **changes)

    def seen(self, token, way, as_of=None, **changes):
        url, settings = self.as_user(token, way, **changes)
        return scrapemind.search(url, QUESTION, as_of=as_of, settings=settings)[0].text


@pytest.fixture
def bank(server, settings):
    return Bank(server, settings.replace(render="never"))


@pytest.mark.parametrize("way", WAYS)
def test_users_who_take_turns_each_have_their_own_copy(bank, settings, way):
    for _ in range(2):
        assert "135" in bank.seen(ALICE, way)
        assert "870" in bank.seen(BOB, way)
    assert len(bank.server.requests) == 2
    assert "135" in bank.seen(ALICE, way, as_of=datetime.now(UTC))
    for as_of in (None, datetime.now(UTC)):
        with pytest.raises(ScrapeMindError):
            bank.seen(EVE, way, as_of=as_of)
        with pytest.raises(ScrapeMindError):
            scrapemind.search(bank.url, QUESTION, as_of=as_of)

    assert [(item.name, item.pages, item.versions) for item in scrapemind.stored()] == [
        (bank.url, 1, 2)
    ]
    assert not files_holding(settings.home, ALICE)
    assert scrapemind.forget(bank.url).versions == 2
    assert not files_holding(settings.home, "balance")


def test_a_last_good_copy_is_only_for_its_owner_and_not_once_they_are_refused(bank):
    bank.seen(ALICE, "header")
    bank.down = True
    assert "135" in bank.seen(ALICE, "header", max_age=0)
    with pytest.raises(ScrapeMindError):
        bank.seen(BOB, "header")
    del bank.balances[ALICE]
    for bank.down in (False, True):
        with pytest.raises(ScrapeMindError):
            bank.seen(ALICE, "header")
    bank.down, bank.balances[ALICE] = False, 135
    assert "135" in bank.seen(ALICE, "header")


def test_a_page_read_in_one_language_does_not_answer_a_plain_question(server, settings):
    url = server.add(
        "/", lambda r: article("Fee", f"<p>It is in {r.headers['Accept-Language']} money.</p>")
    )
    american = settings.replace(headers={"Accept-Language": "en-US"})
    for given, word in [(american, "en-US"), (settings, "None")] * 2:
        assert word in scrapemind.index(url, settings=given)[0].markdown
    assert server.hits("/") == 2


def test_two_logins_in_one_question_are_not_mixed(bank):
    alice, bob = (bank.as_user(token, "password")[0] for token in (ALICE, BOB))
    pages = scrapemind.index([alice, f"{bob}/2", f"{bank.url}/3"])
    assert ["135" in pages[0].markdown, "870" in pages[1].markdown] == [True, True]
    assert pages[2].http_status == 401
    with pytest.raises(UsageError, match="different credentials"):
        scrapemind.index([alice, bob])


def test_a_refresh_touches_only_the_copy_whose_credentials_it_has(bank):
    bank.seen(ALICE, "header"), bank.seen(BOB, "header")
    bank.balances = {ALICE: 136, BOB: 871}
    settings = bank.as_user(ALICE, "header")[1]
    (summary,) = scrapemind.refresh(everything=True, settings=settings)
    assert (summary.fetched, len(summary.warnings)) == (1, 1)
    assert "136" in bank.seen(ALICE, "header")
    assert "870" in bank.seen(BOB, "header")


def test_a_new_session_in_the_cookie_file_gets_a_new_copy_and_the_history_stays(bank):
    bank.seen(ALICE, "cookie")
    bank.balances = {"alice-renewed": 140}
    settings = bank.as_user("alice-renewed", "cookie")[1]
    assert scrapemind.refresh(everything=True, settings=settings)[0].fetched == 1
    assert "140" in bank.seen("alice-renewed", "cookie")
    assert (len(bank.server.requests), len(scrapemind.history(bank.url))) == (2, 2)


def test_secrets_in_urls_are_sent_and_never_kept(server, settings):
    link = "/next?page=2&amp;api_key=hush-link"
    table = f'<table><tr><th>Name<th>Link<tr><td>Next<td><a href="{link}">Go</a></table>'
    body = f'<p>The balance of hush-typed is 5. <a href="{link}">More</a></p>{table}'
    canonical = '<link rel="canonical" href="/file?token=hush-canonical"></head>'
    server.add(
        signed := "/file?sig=hush-signed", article("Bill", body).replace("</head>", canonical)
    )
    url = server.add("/?id=7&access_token=hush-typed", Reply("", 302, {"Location": signed}))

    (page,) = scrapemind.index(url)
    shown = [page, scrapemind.search(url, QUESTION), scrapemind.stored(), scrapemind.history(url)]
    shown += [tree(scrapemind.export(url, "out").folder), scrapemind.index(f"{url}-wrong")]

    assert (page.url, page.access) == (f"{server.base}/?id=7", "credentials")
    assert page.links == [f"{server.base}/next?page=2"]
    assert "hush" not in repr(shown)
    assert not files_holding(settings.home, "hush")


def test_signing_in_by_a_form_and_asking_with_its_cookie_file(bank, server, monkeypatch):
    def sign_in(request):
        form = parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode())
        token = {"tulip": ALICE, "maple": BOB}[form["password"][0]]
        cookie = f"session={token}; Path=/; HttpOnly"
        return Reply("", 303, {"Set-Cookie": cookie, "Location": "/account"})

    def ask_as(password):
        jar = MozillaCookieJar("signed-in.txt")
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(jar))
        with browser.open(login, f"password={password}".encode()) as landing:
            assert landing.url == bank.url
        jar.save(ignore_discard=True)
        return scrapemind.ask(
            bank.url, QUESTION, settings=bank.settings.replace(cookies=jar.filename)
        )

    monkeypatch.setattr(_Handler, "do_POST", _Handler.do_GET, raising=False)
    login = server.add("/login", sign_in)

    alice, bob, again = map(ask_as, ["tulip", "maple", "tulip"])
    assert "135" in alice.answer and "870" in bob.answer
    assert (again.answer, again.cached, bob.cached) == (alice.answer, True, False)
    assert scrapemind.ask(bank.url, QUESTION).status == "unreadable"


def test_reading_and_crawling_send_a_urls_secret_and_show_it_nowhere(bank, settings, caplog):
    caplog.set_level("DEBUG", "scrapemind")
    url, steps = bank.as_user(ALICE, "query")[0], []
    page = scrapemind.read(url, progress=steps.append)
    summary = scrapemind.crawl(url, name="bank", delay=0, embed=False, progress=steps.append)
    assert "135" in page.markdown
    assert summary.fetched == 1
    assert ALICE not in repr([page, summary, steps, caplog.text])
    assert not files_holding(settings.home, ALICE)


def test_a_page_read_with_credentials_is_refreshed_by_its_url(bank):
    bank.seen(ALICE, "header")
    url, settings = bank.as_user(ALICE, "header")
    assert scrapemind.refresh(url, everything=True, settings=settings)[0].unchanged == 1
