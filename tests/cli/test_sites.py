import json
import subprocess
import time
import tomllib
from pathlib import Path

import pytest

from tests.support.server import Reply, article
from tests.support.terminal import COMMAND, PLANS, PRICE, run, run_json

LINKS = '<a href="plans">Plans</a> <a href="help/keys">Keys</a> <a href="/shop">Shop</a>'
KEYS = article("Keys", "<p>Rotate a key from the Security tab, at least every 90 days.</p>")


@pytest.fixture
def start(server):
    server.add("/docs/plans", PLANS)
    server.add("/docs/help/keys", KEYS)
    return server.add("/docs/", article("Larkspur", f"<p>The manual of Larkspur. {LINKS}</p>"))


def crawl(start, *more):
    code, [summary] = run_json("crawl", start, "--name", "docs", "--delay", 0, *more)
    return code, summary


@pytest.fixture
def site(start):
    assert crawl(start, "--no-embed")[0] == 0


def test_a_crawled_site_can_be_asked_and_narrowed(start):
    code, summary = crawl(start)
    assert (code, summary["site"], summary["fetched"]) == (0, "docs", 3)
    assert summary["embedded"] >= 3
    assert "£40" in run("ask", "--site", "docs", PRICE).stdout
    _, [found] = run_json("search", "--site", "docs", "--path", "/docs/help", PRICE)
    assert {chunk["title"] for chunk in found["chunks"]} == {"Keys"}


def test_the_budget_and_no_embed_are_obeyed(start):
    _, summary = crawl(start, "--max-pages", 2, "--no-embed")
    assert (summary["fetched"], summary["embedded"]) == (2, 0)


def test_a_dry_run_stores_nothing_and_writes_a_scope_to_crawl_from(start):
    result = run("crawl", start, "--dry-run", "--name", "docs", "--write-scope", "scope.toml")
    assert f"{start}plans" in result.stdout
    assert run_json("list") == (0, [])
    scope = tomllib.loads(Path("scope.toml").read_text())
    assert (scope["name"], scope["seeds"]) == ("docs", [start])
    assert crawl("scope.toml", "--no-embed")[1]["fetched"] == 3


def test_a_scope_file_is_never_overwritten(start):
    Path("scope.toml").write_text("mine")
    assert run("crawl", start, "--write-scope", "scope.toml").exit_code == 2
    assert Path("scope.toml").read_text() == "mine"


def test_failures_are_listed_and_retried_alone(server, start):
    server.add("/docs/plans", Reply("Not for you", 403))
    crawl(start, "--no-embed")
    assert f"failed    {start}plans" in run("decisions", "docs", "--failed").stdout
    server.add("/docs/plans", PLANS)
    assert crawl(start, "--no-embed", "--retry-failed")[1]["fetched"] == 1
    assert server.hits("/docs/help/keys") == 1


def test_a_crawl_that_finds_nothing_exits_5(server):
    result = run("crawl", f"{server.base}/nothing/", "--no-embed")
    assert result.exit_code == 5
    assert "0 pages" in result.stdout


def test_refresh_and_history_show_a_change(server, start, site):
    server.add("/docs/plans", PLANS.replace("£40", "£45"))
    assert "1 fetched · 2 unchanged" in run("refresh", "--all", "--no-embed").stdout
    history = run("history", f"{start}plans").stdout
    assert history.index("current") < history.index("£40") < history.index("£45")
    assert len(run_json("history", f"{start}plans")[1]) == 2


def test_list_gives_size_and_age(site):
    header, row = run("list").stdout.splitlines()
    assert header.split() == ["kind", "pages", "versions", "size", "read", "name"]
    assert row.split()[:3] + row.split()[-3:] == ["site", "3", "3", "just", "now", "docs"]


def test_forget_erases_only_when_told_to(site):
    refused = run("forget", "docs", stdin="y\n")
    assert refused.exit_code == 2
    assert "3 pages" in refused.stderr
    assert len(run_json("list")[1]) == 1
    assert run("forget", "docs", "--yes").stdout.startswith("Erased docs: 3 pages")
    assert run_json("list") == (0, [])


def test_cached_answers_can_be_cleared_alone(plans):
    run("ask", plans, PRICE)
    assert run_json("forget", "--answers") == (0, [{"answers": 1}])
    assert len(run_json("list")[1]) == 1


def test_a_fresh_site_passes_its_report(site):
    result = run("report", "docs")
    assert result.exit_code == 0
    assert all(f"\n{part}\n" in result.stdout for part in ("Staleness", "Quality", "By week"))


def test_export_overwrites_only_when_told_to(site):
    code, [exported] = run_json("export", "docs", "out")
    assert (code, exported["pages"]) == (0, 3)
    assert Path(exported["folder"], "manifest.json").is_file()
    assert run("export", "docs", "out").exit_code == 2
    assert "3 pages" in run("export", "docs", "out", "--overwrite").stdout


def test_a_stale_site_fails_its_report(start, site):
    kinds = [row["page_type"] for row in run_json("report", "docs")[1][0]["staleness"]["by_type"]]
    targets = "".join(f'{kind} = "0.0001m"\n' for kind in kinds)
    Path("scope.toml").write_text(f'seeds = ["{start}"]\n[refresh]\n{targets}')
    crawl("scope.toml", "--no-embed")
    time.sleep(1.1)  # Ages are counted in whole seconds.
    code, [report] = run_json("report", "docs")
    assert (code, report["breached"]) == (1, True)


def test_watching_prints_each_round_until_it_is_told_to_stop(site):
    command = [*COMMAND, "refresh", "--watch", "--all", "--no-embed", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        first = json.loads(process.stdout.readline())
        process.terminate()
        assert (first["unchanged"], process.wait(20)) == (3, 130)


def test_refresh_names_the_first_few_pages_of_each_change(server, start, site):
    added = [server.add(f"/docs/n{n}", article(f"New {n}", f"<p>Note {n}.</p>")) for n in range(7)]
    server.add("/docs/plans", PLANS + "".join(f'<a href="{url}">New</a>' for url in added))
    server.add("/docs/help/keys", Reply("", 410))
    lines = [line.split() for line in run("refresh", "--all", "--no-embed").stdout.splitlines()]
    assert ["changed", f"{start}plans"] in lines and ["removed", f"{start}help/keys"] in lines
    assert ["added", added[0]] in lines and ["and", "2", "more"] in lines
