"""The manual's examples run, its commands exist, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import scrapemind
from scrapemind.cli.commands import COMMANDS
from scripts.write_reference import with_field_tables
from tests.support.terminal import PLANS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    ("page", "prints"),
    [
        ("README.md", "£40"),
        ("docs/library.md", "£40"),
        ("docs/reading.md", ""),
        ("docs/verifying.md", "contradicted"),
        ("docs/comparing.md", "£40"),
        ("docs/tracking.md", "£40"),
        ("docs/store.md", "docs 1"),
        ("docs/report.md", ""),
        ("docs/evaluation.md", "1.0 [] True"),
    ],
)
def test_the_python_examples_run(page, prints, server, capsys):
    server.fallback = PLANS
    scrapemind.crawl(f"{server.base}/plans", name="docs", delay=0, embed=False)
    Path("questions.csv").write_text(
        f"url,question,answer\n{server.base}/plans,How much does the Team plan cost?,£40\n", "utf-8"
    )
    examples, names = blocks(ROOT / page, "python"), {"scrapemind": scrapemind}
    for example in examples:
        exec(re.sub(r"(https://)?example\.com", server.base, example), names)
    assert examples and prints in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_use_options_that_exist(page):
    lines = [line for block in blocks(page, "(?:sh)?") for line in block.splitlines()]
    for line in (line for line in lines if line.startswith("scrapemind ")):
        _, verb, *words = shlex.split(line.split(" | ")[0], comments=True)
        options = {name for p in COMMANDS.get(verb, COMMANDS["ask"]).params for name in p.opts}
        assert {word for word in words if word.startswith("--")} <= options, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_a_stale_table_of_fields_is_written_again_from_the_class():
    stale = (
        "Before\n<!--fields:Page-->\n"
        "| `dropped` | string | No longer a field |\n"
        "| `final_url` | integer | Outdated |\n"
        "<!--/fields-->\nAfter\n"
    )
    page = with_field_tables(stale, scrapemind)
    assert "dropped" not in page and "Outdated" not in page
    assert re.search(r"\| `final_url` \| string \| .*redirects", page)
    assert re.search(r"\| `language` \| string \| \w", page), "an inherited field's docstring"
    assert "| `http_status` | integer or null |" in page
    assert page.startswith("Before\n") and page.endswith("\nAfter\n")
    assert with_field_tables(page, scrapemind) == page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_scrapemind_is_installed_from_the_clone_and_never_by_name(page):
    assert not re.search(r"""scrapemind\[|install ['"]?scrapemind""", page.read_text("utf-8"))
