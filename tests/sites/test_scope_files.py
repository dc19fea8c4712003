from pathlib import Path

import pytest

from scrapemind.errors import UsageError
from scrapemind.sites import scope_toml
from scrapemind.sites.scope.definition import load_scope, parse_scope

SEEDS = 'seeds = ["https://example.com/docs/"]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SEEDS + "\nmax_page = 3", "line 3, key max_page: There is no such key. Use max_pages"),
        (SEEDS + "# max_pages = 1\nmax_pages = 0", "line 3, key max_pages: .* greater than 0"),
        (SEEDS + 'deny_regex = ["("]', "line 2, key deny_regex: This is no regular expression"),
        (SEEDS + 'deny = ["/a/*"]', "line 2, key deny: A prefix takes no"),
        (SEEDS + 'allow = ["docs"]', "line 2, key allow: Start a prefix"),
        (SEEDS + '[refresh]\nblog = "1d"\ndocs = "soon"', "line 4, key refresh.docs: Write a dur"),
        (SEEDS + '[refresh]\nshop = "1d"', "line 3, key refresh.shop: .*'docs'"),
        (SEEDS + '[depth]\n"/a/" = -1', "line 3, key depth./a/"),
        (SEEDS + "licence = open\n", "line 2, key licence: Invalid value"),
        (SEEDS + "delay = nan", "line 2, key delay"),
        ('seeds = [\n"https://example.com/",\n', "line 2, key seeds"),
        ('name = "a"', "key seeds: It is missing"),
        ("\nseed = []", "line 2, key seed: There is no such key. Use seeds"),
        ('seeds = ["ftp://example.com/"]', "line 1, key seeds: .* not a web address"),
        ("a = " + "[" * 5000, "nests too deeply"),
    ],
)
def test_a_broken_scope_names_its_line_and_key(text, message):
    with pytest.raises(UsageError, match=message):
        parse_scope(text, "scope.toml")


def test_a_password_in_a_scope_is_refused_and_not_shown():
    with pytest.raises(UsageError, match="no password") as refusal:
        parse_scope('seeds = ["https://ann:hunter2@example.com/"]', "scope.toml")
    assert "hunter2" not in str(refusal.value)


def test_a_scope_as_people_save_it_is_the_same_scope():
    clean = SEEDS + 'languages = ["pt-br"]\npage_types = ["api"]\n[refresh]\napi = "2 days"'
    typed = 'seeds = "Example.com/docs/"\nlanguages = "PT_BR"\npage_types = "API"\n\n'
    typed += '[refresh]\nAPI = "2 Days"'
    Path("scope.toml").write_text(typed, encoding="utf-8-sig", newline="\r\n")
    assert load_scope(Path("scope.toml")) == parse_scope(clean, "")


def test_a_missing_or_undecodable_file_is_explained():
    with pytest.raises(UsageError, match="No such file"):
        load_scope(Path("none.toml"))
    Path("wide.toml").write_text(SEEDS, encoding="utf-16")
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        load_scope(Path("wide.toml"))


def test_a_crawl_writes_out_a_scope_that_repeats_it(site):
    site.pages(2, "/docs/")
    site.crawl("/docs/", max_pages=7)
    Path("out.toml").write_text(scope_toml("site"))
    scope = load_scope(Path("out.toml"))
    assert (scope.allow, scope.max_pages) == ([f"{site.base}/docs/"], 7)
    again = site.crawl(Path("out.toml"), name=None)
    assert (again.site, again.unchanged, again.removed) == ("site", 3, 0)


def test_the_scope_in_the_manual_is_valid():
    manual = (Path(__file__).parents[2] / "docs" / "sites.md").read_text()
    scope = parse_scope(manual.split("```toml\n")[1].split("```")[0], "sites.md")
    assert scope.model_fields_set == set(type(scope).model_fields)


def test_a_character_that_looks_right_is_named():
    with pytest.raises(UsageError, match=r"line 1, key name: .*no-break space"):
        parse_scope('name =\u00a0"docs"', "docs.toml")
