from contextlib import suppress
from dataclasses import fields
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.passage_links import passage_link, place
from scrapemind.urls.pages import page_without_secrets
from tests.support.stored import page_of


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.com", "https://example.com/"),
        ("  <https://Example.COM:443/a/../b>\n", "https://example.com/b"),
        ("“www.example.com/a b”", "https://www.example.com/a%20b"),
        ("[the fees](https://example.com/fees)", "https://example.com/fees"),
        ("\ufeffHTTP://example.com?q=1", "http://example.com/?q=1"),
        ("//example.com/a", "https://example.com/a"),
        ("localhost:8000/docs", "http://localhost:8000/docs"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
        ("[::1]:8000", "http://[::1]:8000/"),
        ("example.com:443/a", "https://example.com/a"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("ann:secret@example.com", "https://ann:secret@example.com/"),
        ("example.com/wiki/Mercury_(planet)", "https://example.com/wiki/Mercury_(planet)"),
        ("example.com/report.pdf", "https://example.com/report.pdf"),
    ],
)
def test_understands_urls_as_people_type_them(typed, meant):
    assert urls.from_user(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("", "hello", "what is the fee?", "42", "http://", "https://exa mple.com"),
        *("ann@example.com", "mailto:ann@example.com", "ftp://example.com", "javascript:alert(1)"),
        *("./missing.html", "missing.pdf", r"C:\missing.txt"),
    ],
)
def test_refuses_what_is_no_url(typed):
    with pytest.raises(UsageError):
        urls.from_user(typed)


def test_a_path_becomes_a_file_url_only_where_files_are_allowed(tmp_path):
    (tmp_path / "my notes.txt").write_text("Hello")

    assert urls.from_user("'my notes.txt'") == (tmp_path / "my notes.txt").as_uri()
    with pytest.raises(UsageError, match="not read here"):
        urls.from_user("my notes.txt", files=False)


@pytest.mark.parametrize(
    "typed",
    ["https://ann:hunter2@exa mple.com", "ftp://ann:hunter2@host", "http://ann:hunter2/#x@host"],
)
def test_a_malformed_url_does_not_show_its_password(typed):
    with pytest.raises(UsageError) as caught:
        urls.from_user(typed)

    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("https://ann:secret@example.com/a#top", "https://example.com/a"),
        ("https://example.com/@ann?to=a@b", "https://example.com/@ann?to=a@b"),
        ("https://example.com/#/pricing:~:text=fee", "https://example.com/#/pricing"),
        ("https://example.com/#!pricing", "https://example.com/#!pricing"),
        ("https://example.com/#/", "https://example.com/"),
    ],
)
def test_identity(url, stored):
    assert urls.identity(url) == stored


def test_links_lead_only_to_the_web_and_carry_no_password():
    base = "https://example.com/a/b"

    assert urls.join(base, " ../c\n#d") == "https://example.com/c#d"
    assert urls.join(base, "//ann:secret@other.example") == "https://other.example/"
    assert [urls.join(base, href) for href in ("file:///x", "tel:1", "http://[")] == [None] * 3


@pytest.mark.parametrize(
    ("anchor", "text", "fragment"),
    [
        ("fees", "A well-kept lawn, mown", "fees:~:text=A%20well%2Dkept%20lawn%2C%20mown"),
        ("", "4. Open the valve", ":~:text=Open%20the%20valve"),
        ("", "a b c d e f g h i j k long", ":~:text=a%20b%20c%20d%20e,h%20i%20j%20k%20long"),
        ("", "| North quay | 120 |", ":~:text=North%20quay,120"),
        ("page=3", "The fee", "page=3"),
        ("t=75", "The fee", "t=75"),
    ],
)
def test_passage_links(anchor, text, fragment):
    link = passage_link("https://ann:secret@example.com/#old", anchor, text)

    assert link == f"https://example.com/#{fragment}"


def test_places():
    anchors = ["page=3", "t=75", "t=3725", "fees"]

    assert list(map(place, anchors)) == ["page 3", "1:15", "1:02:05", ""]


@given(st.text("ab:/@.#?[]% \\1ü", max_size=20), st.sampled_from(["", "http://", "https://a.b/"]))
def test_any_typing_gives_a_usage_error_or_a_stable_url(tail, start):
    with suppress(UsageError):
        url = urls.identity(urls.from_user(start + tail, files=False))
        assert urls.identity(urls.from_user(url)) == url
        assert urls.origin(url).startswith(urls.WEB)


@given(st.text(st.characters(codec="utf-8")))
def test_a_passage_link_quotes_only_words_of_the_passage(text):
    directive = passage_link("https://example.com/", "", text).partition(":~:text=")[2]

    assert all(word in text for edge in directive.split(",") for word in unquote(edge).split())


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("www.example.com", "cdn.example.com:8443", True),
        ("example.co.uk", "shop.example.co.uk", True),
        ("example.co.uk", "other.co.uk", False),
        ("a.github.io", "b.github.io", False),
        ("a.github.io", "docs.a.github.io", True),
        ("localhost", "localhost:81", True),
        ("localhost", "intranet", False),
        ("10.0.0.1", "10.1.0.1", False),
        ("[::1]", "[::2]", False),
    ],
)
def test_a_site_is_a_registered_domain(one, other, same):
    assert urls.same_site(f"https://{one}/", f"http://{other}/a") is same


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("?access_token=abc", ""),
        ("?API-Key=abc&id=7", "?id=7"),
        ("?a=1&token=x&password=y&b=2#top", "?a=1&b=2#top"),
        ("?user%5Bauth_token%5D=abc", ""),
        ("?key=9f8e7d6c5b4a39281706", ""),
        ("?t=eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln", ""),
        (";jsessionid=A1?PHPSESSID=b2&p=1", "?p=1"),
        (
            "?X-Amz-Date=20240101&X-Amz-Credential=a%2Fb&X-Amz-Signature=f0&versionId=3",
            "?versionId=3",
        ),
        ("?sv=2022&se=2024-01-01&sp=r&sig=a%2B", ""),
        ("?next=%2Fa%3Faccess_token%3Dabc&lang=en", "?lang=en"),
        ("#access_token=abc&state=1", "#state=1"),
        ("#/files?token=abc&tab=2", "#/files?tab=2"),
    ],
)
def test_secret_parameters_are_left_out(typed, kept):
    assert urls.redact(f"https://example.org/a{typed}") == f"https://example.org/a{kept}"


@pytest.mark.parametrize(
    "query",
    ["key=PROJ-12", "code=GB", "key=release-notes-2024", "q=token", "pageToken=a1b2c3d4e5f6",
     "session=118", "expires=2024&policy=privacy", "token=", "a&&b=%zz;c"],
)  # fmt: skip
def test_parameters_that_name_a_page_stay(query):
    assert urls.redact(url := f"https://example.org/a?{query}") == url


def test_no_field_of_a_page_keeps_the_secret_of_an_address():
    url, page = "https://example.org/a?token=hush", page_of("Tea")
    filled = {str: url, list[str]: [url]}
    no_urls = {
        "language",
        "published",
        "updated",
        "robots",
        "content_type",
        "etag",
        "last_modified",
    }
    for field in fields(page):
        if field.type in filled and field.name not in no_urls:
            setattr(page, field.name, filled[field.type])
    page.alternates, page.drawn_from, page.reason = {"en": url}, {url: "1"}, f"See {url}."
    assert "hush" not in repr(page_without_secrets(page))
