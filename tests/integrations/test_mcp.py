import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from scrapemind.mcp_server import make_server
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

    calls = ("ask", asked), ("search", asked), ("read", {"url": url})
    results = call(stdio, *calls, on_progress=note)
    assert results[0].structured_content["status"] == "answered"
    assert url in steps
    for (tool, arguments), result in zip(calls, results, strict=True):
        [printed] = run_json(tool, *arguments.values())[1]
        assert steady(result.structured_content) == steady(printed)
        assert json.loads(result.content[0].text) == result.structured_content


def test_the_tools_describe_themselves():
    async def listed():
        async with Client(make_server()) as client:
            return (await client.list_tools()).tools

    required = {tool.name: tool.input_schema["required"] for tool in asyncio.run(listed())}
    assert required == {"ask": ["question"], "search": ["question"], "read": ["url"]}


def test_a_client_reaches_no_private_address_file_or_private_copy(server, tmp_path):
    url, file = server.add("/plans", PLANS), tmp_path / "plans.html"
    file.write_text(PLANS, "utf-8")
    assert run("search", url, PRICE).exit_code == run("search", file, PRICE).exit_code == 0
    assert run("crawl", url, "--name", "intranet", "--no-embed").exit_code == 0
    before = len(server.requests)
    targets = [{"url": place} for place in (url, str(file), file.as_uri())]
    calls = [("read", target) for target in targets]
    for target in (*targets, {"site": "intranet"}):
        calls += [(tool, target | {"question": PRICE}) for tool in ("ask", "search")]
    for result in call(make_server(), *calls):
        assert result.structured_content["status"] in ("error", "unreadable")
        assert "£40" not in result.content[0].text
    assert len(server.requests) == before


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
