"""What a service's refusal means: whether to try again, and what the user should change.

Services give a passing and a lasting failure the same status, so their words decide as well.
"""

import re
from dataclasses import dataclass

from scrapemind.errors import ModelError, QuotaError
from scrapemind.models.remote.throttle import Transient

_TOO_LARGE = re.compile(
    r"too large|is too long|context.(?:length|size|window)|token count.* exceeds", re.IGNORECASE
)
_UNPAID = re.compile(r"credit|spend(?:ing)? (?:cap|limit)|insufficient.quota", re.IGNORECASE)
_NO_MEMORY = re.compile(r"more \w* ?memory|out of memory|unable to allocate", re.IGNORECASE)

TOO_LARGE = "This is more text than {} takes at once. Ask about one part, or name a larger model."


@dataclass(frozen=True, slots=True)
class Refusal:
    service: str
    status: int
    """The HTTP status, or 0 if there was none."""
    said: str
    """The service's own words, already scrubbed."""
    wait: float | None = None
    """The seconds that it asked us to wait."""

    def error(self, advice: str, kind: type[ModelError] = ModelError) -> ModelError:
        status = f"HTTP {self.status}" if self.status else ""
        words = ": ".join(filter(None, [status, self.said]))
        return kind(f"{advice} ({words})" if words else advice)

    def passing(self, what: str, advice: str) -> Transient:
        return Transient(self.error(f"{what}. {advice}"), f"{what}; trying again", self.wait)

    def common_meaning(self) -> Exception | None:
        """The meanings that all services share."""
        service, status = self.service, self.status
        if status == 413 or _TOO_LARGE.search(self.said):
            return self.error(TOO_LARGE.format(service))
        if status == 402 or (status < 500 and self.wait is None and _UNPAID.search(self.said)):
            advice = f"The credit for {service} is spent. Check the account's billing."
            return self.error(advice, QuotaError)
        if status == 407:
            return self.error("The proxy wants a login. Put it in the proxy variable's address.")
        if status == 429:
            advice = f"{service} keeps limiting the rate. Try again in a few minutes."
            reason = f"Waiting for {service}'s quota"
            return Transient(self.error(advice, QuotaError), reason, self.wait or 20)
        if _NO_MEMORY.search(self.said):
            return self.error(f"{service} does not fit in memory. Name a smaller model.")
        if status == 408 or status >= 500:
            return self.passing(f"{service} is unavailable", "Try again later.")
        return None
