import asyncio
import re
from pathlib import Path

import pytest

from scrapemind import ScrapeMindRetriever, Site
from scrapemind.errors import ScrapeMindError
from scrapemind.sites import crawl
from tests.support.gemini import gemini
from tests.support.terminal import PLANS, PRICE

__all__ = ["gemini"]

MANUAL = Path(__file__).parents[2] / "docs" / "integrations.md"
LOADER, RETRIEVER = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)


def names_after(example, server):
    names = {}
    exec(example.replace("https://example.com/plans", server.add("/plans", PLANS)), names)
    return names


def test_the_manuals_loader_feeds_a_splitter(server):
    names = names_after(LOADER, server)
    assert names["page"].metadata["title"] == "Larkspur plans"
    assert [s.metadata["section"] for s in names["sections"] if "£40" in s.page_content] == [
        "Prices"
    ]


def test_the_manuals_chain_brings_the_page_to_a_model(server, gemini):
    gemini.replies = [lambda prompt: re.search(r"£\d+", prompt)[0]]
    assert names_after(RETRIEVER, server)["reply"] == "£40"


def test_a_site_is_retrieved_from_with_metadata(server, settings):
    url = server.add("/plans", PLANS)
    crawl(url, name="docs", embed=False)
    retriever = ScrapeMindRetriever(target=Site("docs"), settings=settings)
    best = asyncio.run(retriever.ainvoke(PRICE))[0]
    assert "£40" in best.page_content
    assert (best.metadata["source"], best.metadata["title"]) == (url, "Larkspur plans")
    assert best.id


def test_an_unreadable_page_is_an_error_and_not_an_empty_list(server):
    retriever = ScrapeMindRetriever(target=server.base.replace("://", "://ann:hunter2@"))
    with pytest.raises(ScrapeMindError, match="404"):
        retriever.invoke(PRICE)
    assert "hunter2" not in repr(retriever)
