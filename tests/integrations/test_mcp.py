import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from scrapemind.mcp_server import make_server
from tests.support.server import article
from tests.support.terminal import COMMAND, PLANS, PRICE, run, run_json


def call(server, *calls, on_progress=None):
    async def converse():
        async with Client(server) as client:
            return [await client.call_tool(*c, progress_callback=on_progress) for c in calls]

    return asyncio.run(converse())


def steady(record):
    """Without what differs between two runs."""
    varying = ("timings", "usage", "cached", "fetched_at")
    return {key: value for key, value in record.items() if key not in varying}


def test_over_stdio_the_tools_give_what_json_gives(server):
    url = server.add("/plans", PLANS)
    env = os.environ | {"SCRAPEMIND_ALLOW_PRIVATE": "1"}
    stdio = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=env)
    asked, steps = {"url": url, "question": PRICE}, []

    async def note(done, total, message):
        steps.append(message)

    calls = ("ask", asked | {"chunks": True}), ("search", asked)
    *results, brief, read = call(
        stdio, *calls, ("ask", asked), ("read", {"url": url}), on_progress=note
    )
    assert "chunks" not in brief.structured_content and brief.structured_content["quotes"]
    assert read.structured_content["markdown"] == run_json("read", url)[1][0]["markdown"]
    assert results[0].structured_content["status"] == "answered"
    assert url in steps
    for (tool, _), result in zip(calls, results, strict=True):
        [printed] = run_json(tool, url, PRICE)[1]
        assert steady(result.structured_content) == steady(printed)
        assert json.loads(result.content[0].text) == result.structured_content


def test_the_tools_describe_themselves():
    async def listed():
        async with Client(make_server()) as client:
            return (await client.list_tools()).tools

    required = {tool.name: tool.input_schema.get("required", []) for tool in asyncio.run(listed())}
    assert required == {
        "ask": ["question"],
        "search": ["question"],
        "verify": ["claim"],
        "verify_text": ["text"],
        "read": ["url"],
        "sites": [],
        "table": ["urls", "questions"],
        "track": ["question"],
        "changes": [],
    }


def test_a_client_reaches_no_private_address_file_or_private_copy(server, tmp_path):
    url, file = server.add("/plans", PLANS), tmp_path / "plans.html"
    file.write_text(PLANS, "utf-8")
    assert run("search", url, PRICE).exit_code == run("search", file, PRICE).exit_code == 0
    assert run("crawl", url, "--name", "intranet", "--no-embed").exit_code == 0
    before = len(server.requests)
    targets = [{"url": place} for place in (url, str(file), file.as_uri())]
    calls = [("read", target) for target in targets]
    for target in (*targets, {"site": "intranet"}):
        calls += [(tool, target | {"question": PRICE}) for tool in ("ask", "search", "track")]
    for result in call(make_server(), *calls):
        assert result.structured_content["status"] in ("error", "unreadable")
        assert "£40" not in result.content[0].text
    assert len(server.requests) == before


def test_a_client_is_told_nothing_of_private_sites_and_tracked_pages(server, settings):
    url = server.add("/plans", PLANS)
    assert run("crawl", url, "--name", "intranet", "--no-embed").exit_code == 0
    assert run("track", url, PRICE).exit_code == 0
    before, grid = len(server.requests), {"urls": url, "questions": [PRICE]}
    sites, changes, table = call(make_server(), ("sites", {}), ("changes", {}), ("table", grid))
    assert sites.structured_content == {"sites": []}
    assert changes.structured_content == {"checked": 0, "changes": [], "unchecked": []}
    assert table.structured_content["rows"][0]["cells"][0]["words"] == "could not read"
    assert len(server.requests) == before

    trusted = make_server(settings.replace(allow_private=True))
    server.add("/plans", PLANS.replace("£40", "£45"))
    sites, changes, table = call(trusted, ("sites", {}), ("changes", {}), ("table", grid))
    assert [site["name"] for site in sites.structured_content["sites"]] == ["intranet"]
    assert "£45" in changes.structured_content["changes"][0]["after"]["quotes"][0]["text"]
    assert "£45" in table.structured_content["rows"][0]["cells"][0]["quote"]


def test_a_long_page_is_read_in_portions_or_by_section(server, settings):
    parts = (f"<h2>Part {n}</h2><p>{f'This is sentence {n}. ' * 60}</p>" for n in range(40))
    url = server.add("/long", article("Long", "".join(parts) + '<a href="/next">Next one</a>'))
    mcp, portions, offset = make_server(settings.replace(allow_private=True)), [], 0
    while offset is not None:
        [result] = call(mcp, ("read", {"url": url, "offset": offset}))
        assert len(result.content[0].text) < 26_000
        portions.append(result.structured_content)
        offset = portions[-1]["next_offset"]
    assert len(portions) == 3 and "## Part 39" in portions[0]["sections"]
    assert "".join(one["markdown"] for one in portions) == run_json("read", url)[1][0]["markdown"]

    wanted = {"section": "part 3"}, {"section": "Prices"}, {"links": True}
    section, missing, links = call(mcp, *(("read", {"url": url} | one) for one in wanted))
    assert section.structured_content["markdown"].startswith("## Part 3\n")
    assert "Part 4" not in section.content[0].text
    assert missing.is_error and "No heading" in missing.structured_content["message"]
    assert links.structured_content["links"] == [f"{server.base}/next"]


def test_the_users_headers_do_not_follow_a_clients_url(server, settings):
    settings = settings.replace(headers={"X-Token": "secret"}, allow_private=True)
    [result] = call(make_server(settings), ("read", {"url": server.add("/plans", PLANS)}))
    assert result.structured_content["status"] == "ok"
    assert "secret" not in server.requests[0].headers.values()


def test_a_wrong_call_is_an_error_that_says_what_to_do():
    [result] = call(make_server(), ("ask", {"question": PRICE}))
    assert result.is_error
    assert "either `url`, or `site`" in result.structured_content["message"]
    assert result.structured_content["quotes"] == []
