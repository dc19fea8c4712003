import pytest
from playwright.sync_api import sync_playwright

import scrapemind
from tests.support.app import App, Visit, chromium
from tests.support.gemini import KEY, Gemini
from tests.support.site import Site


@pytest.fixture(scope="package")
def shared_gemini():
    with Gemini() as service:
        service.limits["GenerateRequestsPerMinute"] = 1000
        yield service


@pytest.fixture(scope="package")
def shared_app(tmp_path_factory, shared_gemini):
    """One app for all tests, since it takes seconds to start. It has no key."""
    folder = tmp_path_factory.mktemp("app")
    with App(folder, SCRAPEMIND_GEMINI_URL=shared_gemini.base, SCRAPEMIND_RENDER="never") as app:
        yield app


@pytest.fixture
def gemini(shared_gemini):
    shared_gemini.replies = []
    return shared_gemini


@pytest.fixture
def app(shared_app):
    """With an empty library, for a later test's server may get an earlier one's port."""
    for tracked in scrapemind.tracked(settings=shared_app.settings):
        scrapemind.untrack(tracked.id, settings=shared_app.settings)
    while entries := scrapemind.stored(settings=shared_app.settings):
        scrapemind.forget(entries[0].name, settings=shared_app.settings)
    return shared_app


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture(scope="package")
def shared_context(browser):
    """Without the content policy, which would hide a lapse in escaping."""
    permissions = ["clipboard-read", "clipboard-write"]
    return browser.new_context(bypass_csp=True, permissions=permissions, reduced_motion="reduce")


@pytest.fixture
def context(shared_context):
    yield shared_context
    for page in shared_context.pages:
        page.evaluate("localStorage.clear()")  # It holds whether the sidebar is open.
        page.close()


@pytest.fixture
def visit(context, app):
    return Visit(context, app.url)


@pytest.fixture
def quick(visit, gemini):
    """A tab in which the stand-in answers, with the line closest to the question."""
    visit.use_gemini(KEY)
    return visit


@pytest.fixture
def site(server, app):
    """A site that a test may crawl into the app's store from outside, as the terminal would."""
    return Site(server, app.settings)
