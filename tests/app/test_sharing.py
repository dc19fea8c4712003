"""The app shared as its manual says, behind nginx, and the first download of a model."""

import re
import threading

import pytest
from playwright.sync_api import expect

from scrapemind.models.registry import EMBEDDER, LOCAL, LOCAL_SMALL, MULTILINGUAL_EMBEDDER, RERANKER
from scrapemind.settings import Settings
from scrapemind.ui import sample
from tests.support.app import FROM_CHECKOUT, ROOT, App, Visit
from tests.support.gemini import KEY
from tests.support.relays import nginx, slow_line
from tests.support.server import Reply, Server, article

MANUAL = (ROOT / "docs/app.md").read_text(encoding="utf-8")
HOST = "ask.localhost"  # Chromium takes it to loopback, and the app takes it for another name.
FARE, REFUND, _ = sample.QUESTIONS


@pytest.fixture
def hub(tmp_path):
    """A model hub on loopback, and variables for an app that has only the small models."""
    (cache := tmp_path / "models").mkdir()
    for model in (EMBEDDER, RERANKER, LOCAL_SMALL.weights):
        (cache / model.name).symlink_to(Settings().model_cache / model.name)
    with Server() as server:
        server.variables = {
            "HF_ENDPOINT": server.base,
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "SCRAPEMIND_MODEL_CACHE": str(cache),
            "SCRAPEMIND_MODEL_SOURCE": "",
            "SCRAPEMIND_RENDER": "never",
        }
        yield server


def test_visitors_behind_nginx_learn_nothing_and_start_no_download(
    browser, server, gemini, hub, tmp_path
):
    flags = re.search(r"streamlit run app.py (--.*)", MANUAL)[1].replace("ask.example.org", HOST)
    command = [*FROM_CHECKOUT, *flags.split()]
    location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    with (
        App(tmp_path, command, SCRAPEMIND_GEMINI_URL=gemini.base, **hub.variables) as app,
        nginx(tmp_path, location.replace("8501", re.search(r":(\d+)", app.url)[1])) as port,
        browser.new_context() as ann,
        browser.new_context() as bob,
    ):
        assert re.fullmatch(rf"http://{HOST}:\d+/ask", app.url)
        first = Visit(ann, address := f"http://{HOST}:{port}/ask/")
        first.use_gemini(KEY)
        first.button("Try the sample page").click()
        first.button(REFUND).click()
        link = first.card.get_by_role("link", name="Open at this passage").first
        expect(link).to_have_attribute("href", re.compile(f"^{address}sample#"))
        with ann.expect_page() as opened:
            link.click()
        expect(opened.value.get_by_text("up to 48 hours")).to_be_visible()
        assert "127.0.0.1" not in first.page.locator(".stMain").inner_html()

        second = Visit(bob, app.url)  # The address that was printed.
        second.use_gemini("wrong")
        second.button("Try the sample page").click()
        second.button(REFUND).click()
        expect(second.card).to_contain_text("refused the key")

        expect(second.sidebar.get_by_role("radio")).to_have_text(["Local, small", "Gemini"])
        second.ask("Wie viel kostet die Fahrt für einen Hund?")
        expect(second.card).to_contain_text("owner has not downloaded")
        assert [one for one in hub.requests if "/resolve/" in one.path] == []

        first.ask("What is this?", server.add("/", "<p>Private words.</p>"))
        expect(first.card).to_contain_text("private address")
        expect(first.card).not_to_contain_text("SCRAPEMIND")
        assert server.requests == []
        first.enter_url("site:any")
        expect(first.status).to_contain_text("not open to visitors")
        expect(first.sidebar).to_contain_text("library is closed")
        expect(first.button("Upload a file")).to_have_count(0)
        assert all(url.startswith(address) for url in first.requests)
    assert "Traceback" not in app.log.read_text()


def test_an_app_that_was_not_shared_turns_away_whom_a_proxy_passes_on(browser, app):
    with browser.new_context(extra_http_headers={"X-Forwarded-For": "192.0.2.1"}) as context:
        page = context.new_page()
        page.goto(app.url)
        expect(page.get_by_role("alert")).to_contain_text("not started for sharing")
        expect(page.get_by_role("textbox")).to_have_count(0)


def test_passages_show_during_a_download_that_failed_once_and_outlives_a_reload(
    context, server, hub, tmp_path
):
    def trickle(request):
        model = MULTILINGUAL_EMBEDDER if "multilingual" in request.path else LOCAL.weights
        request.send_response(200)
        request.send_header("Content-Length", str(model.files[0].size))
        request.end_headers()
        while not ended.wait(0.5):
            request.wfile.write(b" ")

    ended = threading.Event()
    hub.fallback = Reply("", 404)
    with (
        App(tmp_path, SCRAPEMIND_MODEL="local", **hub.variables) as app,
        slow_line(app.url, 0.15) as address,  # Redraws still name the old model after a choice.
    ):
        visit = Visit(context, address)
        failure = visit.page.get_by_role("alert")
        expect(failure).to_contain_text("could not be downloaded")
        expect(failure).not_to_contain_text("HF_")
        visit.open_sidebar()
        for model, failures in (("Local, small", 0), ("Local", 1)):  # Only one of them works.
            visit.sidebar.get_by_role("radio", name=model, exact=True).click()
            expect(failure).to_have_count(failures)
        hub.fallback = trickle
        visit.button("Try the download again").click()
        expect(failure).to_have_count(0)
        visit.button("Try the sample page").click()
        visit.button(FARE).click()
        expect(visit.chunks.first).to_contain_text("Great Skerry")
        visit.page.reload()
        expect(visit.card).to_contain_text("of 3,135 MB")
        expect(visit.url).to_have_value(re.compile("/sample$"))
        visit.button("Use the small model").click()
        expect(visit.card).to_contain_text("Model: local-small")
        expect(visit.sidebar.locator("[role=radio][aria-checked=true]")).to_have_text(
            "Local, small"
        )
        visit.button("Start a new conversation").click()
        expect(visit.card).to_have_count(0)
        expect(failure).to_have_count(0)
        expect(visit.page.get_by_role("progressbar")).to_have_count(0)

        german = "<p>Hunde fahren auf dem unteren Deck und sind an der Leine zu führen.</p>"
        visit.enter_url(server.add("/", article("Hunde", german, "de")))
        expect(visit.status).to_contain_text("of 480 MB")
        visit.page.reload()
        expect(visit.status).to_contain_text("of 480 MB")
        ended.set()
