"""robots.txt, as RFC 9309 has it, with Crawl-delay."""

import re
from dataclasses import dataclass
from functools import lru_cache

from protego import Protego

from scrapemind.reading.http.fetch import ROBOT_NAME
from scrapemind.reading.http.response import Response

MAX_BYTES = 512 << 10
"""What is parsed of a longer file, as the RFC allows."""
MAX_CRAWL_DELAY = 86_400

_AGENT = re.compile(r"\s*user[- ]?agent[\s:]+(\*(?![\w-])|[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"\s*(allow|di\w+w)\b", re.IGNORECASE)  # `Disallow` is often misspelt.


@dataclass(frozen=True, slots=True)
class Robots:
    text: str = ""
    fault: str = ""
    """Why it could not be read. Then nothing may be fetched, but nothing is known to be barred."""
    http_status: int | None = None
    retry_after: float | None = None

    @classmethod
    def from_response(cls, response: Response) -> "Robots":
        status = response.status or 200
        if status >= 500 or status == 429 or (response.ok and response.cut_short):
            fault = f"{response.url} could not be read (HTTP {status}). Try again later."
            return cls(fault=fault, http_status=status, retry_after=response.retry_after)
        body = response.body[:MAX_BYTES] if response.ok else b""
        return cls(body.decode("utf-8-sig", errors="replace"))

    def allows(self, url: str) -> bool:
        return not self.text or _parsed(self.text).can_fetch(url, ROBOT_NAME)

    @property
    def crawl_delay(self) -> float:
        delay = _parsed(self.text).crawl_delay(ROBOT_NAME) or 0
        return min(delay, MAX_CRAWL_DELAY) if delay > 0 else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(Protego.parse(self.text).sitemaps)


@lru_cache(maxsize=64)
def _parsed(text: str) -> Protego:
    """The lines that are for us. Protego matches paths as the RFC says, but not groups."""
    lines: dict[str, list[str]] = {}
    agents: set[str] = set()
    has_rules = False
    for line in text.splitlines():
        if named := _AGENT.match(line):
            if has_rules:  # Only a rule ends the list of a group's agents.
                agents, has_rules = set(), False
            if (agent := named[1].lower()) in (ROBOT_NAME.lower(), "*"):
                agents.add(agent)
                lines.setdefault(agent, [])
        else:
            has_rules |= bool(_RULE.match(line))
            for agent in agents:
                lines[agent].append(line)
    ours = lines.get(ROBOT_NAME.lower(), lines.get("*", []))
    return Protego.parse("\n".join(["User-agent: *", *ours]))
