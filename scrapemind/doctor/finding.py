"""What a check says."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    state: Literal["ok", "absent", "warning", "broken"]
    """What is `absent` is optional, or comes by itself on first use."""
    detail: str
