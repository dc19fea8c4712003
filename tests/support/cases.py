"""The small pages in tests/cases, each with one fault and the right result.

In a `case.json`, `serve` maps a path to a reply, or to a list of them served in turn; `read` and
`ask` hold what must come out: `status`, `has`, `lacks`, `same_line` and `links`.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.server import Reply


@dataclass
class Case:
    folder: Path
    url: str
    replies: dict
    read: dict
    ask: list

    def __str__(self):
        return self.folder.name

    def serve(self, server):
        """Put the case on `server`, and return the URL to start from."""
        for path, replies in self.replies.items():
            turns = replies if isinstance(replies, list) else [replies]
            server.add(path, [self._handler(reply) for reply in turns])
        return server.base + self.url

    def _handler(self, reply):
        def respond(request):
            if reply.get("needs_cookie", "") not in request.headers.get("Cookie", ""):
                return Reply(status=403)
            body = (self.folder / reply["file"]).read_bytes() if "file" in reply else b""
            return Reply(body, reply["status"], reply["headers"], cut_at=reply.get("cut_at"))

        return respond


def _load(file):
    case = json.loads(file.read_bytes())
    return Case(file.parent, case["url"], case["serve"], case["read"], case.get("ask", []))


CASES = [_load(file) for file in sorted(Path(__file__).parents[1].glob("cases/*/case.json"))]


def _plain(markdown):
    unlinked = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", markdown)
    return " ".join(re.sub(r"[*_`\\]", "", unlinked).split())


def faults(expected, status, text, links=()):
    """How a result differs from a case's `read`, or from one of its `ask`."""
    statuses = expected.get("status", status)
    flat, lines = _plain(text), [_plain(line) for line in text.split("\n")]
    paths = [urlsplit(link).path for link in links]
    found = [] if status in ([statuses] if isinstance(statuses, str) else statuses) else [status]
    found += [f"lacks {s!r}" for s in expected.get("has", []) if _plain(s) not in flat]
    found += [f"has {s!r}" for s in expected.get("lacks", []) if _plain(s) in flat]
    found += [
        f"no line with {row}"
        for row in expected.get("same_line", [])
        if not any(all(_plain(s) in line for s in row) for line in lines)
    ]
    return found + [f"no link to {p}" for p in expected.get("links", []) if p not in paths]
