"""A crawl and a question through what plain loopback leaves out: TLS, and a remote embedder."""

import pytest
import trustme

from scrapemind import Site, ask
from tests.support.gemini import gemini  # noqa: F401
from tests.support.site import NAME
from tests.support.terminal import PLANS, PRICE


@pytest.fixture
def authority(site, tmp_path):
    """The site speaks HTTPS, with a certificate from the authority in this file."""
    authority, path = trustme.CA(), tmp_path / "authority.pem"
    authority.cert_pem.write_to_path(path)
    site.server.secure(authority, "127.0.0.1")
    site.base = site.server.base
    return path


def serve_plans(site):
    site.page("/", to=["/plans"])
    site.text("/sitemap.xml", site.page("/unlinked"))
    return site.server.add("/plans", PLANS)


def test_a_site_is_crawled_refreshed_and_asked_over_https(site, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    url = serve_plans(site)
    assert site.crawl(embed=True).pages == site.refresh().unchanged == 3
    for source in (Site(NAME), url):
        answer = ask(source, PRICE)
        assert "£40" in answer.answer and answer.quotes[0].url.startswith(url)
    assert url.startswith("https://")


def test_a_site_whose_authority_is_not_trusted_gets_no_request(site, authority):
    serve_plans(site)
    summary = site.crawl()
    assert not summary.ok and "SSL_CERT_FILE" in summary.warnings[0]
    assert site.server.requests == []


def test_gemini_embeds_a_crawl_once_and_then_only_what_changed(site, settings, gemini):  # noqa: F811
    site.settings = type(settings)(embedder="gemini", model="gemini")
    serve_plans(site)
    site.page("/", to=["/plans", *site.pages(30, "/docs/")])
    assert site.crawl(embed=True).embedded == len(gemini.embedded) >= 33
    assert max(len(call.texts) for call in gemini.calls) == 25
    gemini.calls.clear()
    site.server.add("/plans", PLANS.replace("£40", "£45"))
    site.refresh(embed=True)
    assert ["£45" in text for text in gemini.embedded] == [True]
    assert "£45" in ask(Site(NAME), PRICE, settings=site.settings).chunks[0].text
