"""What the URL box takes."""

import pytest

from scrapemind.errors import UsageError
from scrapemind.ui.targets import Target, parse

A, B = "https://a.example/x", "https://b.example/"


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        (f" <{A}> ", Target((A,))),
        ("a.example/x, B.example", Target((A, B))),
        (f"{A}\n{B};  {A}", Target((A, B))),
        (f"{A}/annual report.pdf", Target((f"{A}/annual%20report.pdf",))),
        (f"{A}?ids=1,2", Target((f"{A}?ids=1,2",))),
        (f"{A},{B}", Target((A, B))),
        ("a.example/x,b.example/", Target((A, B))),
        ("a.example,b.example", Target(("https://a.example/", B))),
        (f"{A},y.html", Target((f"{A},y.html",))),
        ("Site: My docs", Target(site="My docs")),
    ],
)
def test_urls_and_sites_as_people_type_them(typed, target):
    assert parse(typed) == target


@pytest.mark.parametrize(
    "typed",
    ["", "site:", "what is this", f"{A} {B} oops", "ftp://a.example", "upload:../store.sqlite3"],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(UsageError):
        parse(typed)


def test_a_file_is_refused_however_it_is_written(tmp_path):
    file = tmp_path / "notes.html"
    file.write_text("<p>Mine.</p>", encoding="utf-8")
    for typed in (
        str(file),
        file.name,
        file.as_uri(),
        file.as_uri().upper(),
        f"{A} {file.as_uri()}",
    ):
        with pytest.raises(UsageError, match=r"(?i)local files"):
            parse(typed)
