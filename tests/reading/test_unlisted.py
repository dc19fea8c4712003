"""A page whose address is its only key is not public."""

import base64
import random

import pytest

from scrapemind.reading import read
from scrapemind.urls.tokens import has_token
from tests.support.html import LONG_PROSE
from tests.support.server import Reply, article

TOKEN, HASH = "x7Kq2-Vb9TzLm4Rw8sYd3A", "9f8e7d6c5b4a39281706f5e4d3c2b1a098765432"
NOINDEX, UNCACHED = {"X-Robots-Tag": "noindex"}, {"Cache-Control": "max-age=0, private"}


@pytest.fixture
def access_of(server, at):
    def serve_and_read(path, headers, head=""):
        html = article("Dues", LONG_PROSE).replace("<title", f"{head}<title")
        server.add(path, Reply(html, headers=headers))
        return read(at("shop.test", path)).access

    return serve_and_read


@pytest.mark.parametrize(
    ("path", "headers", "head"),
    [
        (f"/d/{TOKEN}/view", NOINDEX, ""),
        (f"/ann/{HASH}", {}, "<meta name=robots content=noindex>"),
        (f"/s/{TOKEN}", UNCACHED, ""),
        (f"/s/{TOKEN}", {"Cache-Control": "no-store"}, "<link rel=canonical href=/>"),
        ("/r/123e4567-e89b-42d3-a456-426614174000", {"Referrer-Policy": "no-referrer"}, ""),
        (f"/s/{TOKEN}", {}, '<meta name="referrer" content="no-referrer">'),
        (f"/password-reset/{HASH}", {}, ""),
    ],
)
def test_a_token_that_is_treated_as_a_secret_makes_a_page_private(access_of, path, headers, head):
    assert access_of(path, headers, head) == "private"


@pytest.mark.parametrize(
    ("path", "headers", "head"),
    [
        (f"/track/{TOKEN}", {"Referrer-Policy": "no-referrer-when-downgrade"}, ""),
        (f"/track/{TOKEN}", UNCACHED, f"<link rel=canonical href=/track/{TOKEN}>"),
        (f"/ann/boats/commit/{HASH}", NOINDEX | UNCACHED, ""),
        ("/doi/10.5555/a1b2c3d4e5f6g7h8i9", UNCACHED, ""),
        ("/products/123e4567-e89b-42d3-a456-426614174000", UNCACHED, ""),
        ("/Anchor-Chain-8mm-x-30m/B08N5WRWNW", UNCACHED, ""),
        ("/api/AbstractSingletonProxyFactoryBean.html", NOINDEX, ""),
        ("/share/how-to-moor-in-2026", UNCACHED, ""),
    ],
)
def test_the_ids_of_ordinary_pages_leave_them_public(access_of, path, headers, head):
    assert access_of(path, headers, head) == "public"


def test_a_token_counts_although_a_redirect_drops_it(server, at):
    server.add("/form", Reply(article("Dues", LONG_PROSE), headers=UNCACHED))
    server.add(f"/r/{TOKEN}", Reply("", 302, {"Location": "/form"}))

    assert read(at("shop.test", f"/r/{TOKEN}")).access == "private"


@pytest.mark.parametrize("encode", [base64.urlsafe_b64encode, base64.b16encode])
def test_nearly_every_random_token_is_known_as_one(encode):
    chance = random.Random(1)
    tokens = [encode(chance.randbytes(18)).decode() for _ in range(1000)]

    assert sum(has_token(f"https://shop.test/{token}") for token in tokens) >= 980
