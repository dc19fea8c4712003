"""Counts, sizes and times as people say them."""

from datetime import UTC, datetime

_SPANS = (("day", 86400), ("hour", 3600), ("minute", 60))


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'s' * (round(number) != 1)}"


def span(seconds: float) -> str:
    for unit, length in _SPANS:
        if seconds >= length:
            return counted(seconds // length, unit)
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def time_left(seconds: float) -> str:
    """An estimate, which is only as exact as it can be trusted."""
    if seconds < 60:
        return "under a minute left"
    if seconds < 2 * 3600:
        return f"about {seconds / 60:.0f} min left"
    return f"about {seconds / 3600:.0f} hours left" if seconds < 86400 else "over a day left"


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    return "just now" if seconds < 60 else f"{span(seconds)} ago"


def stamp(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def size(count: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= scale:
            return f"{count / scale:.1f} {unit}"
    return f"{count:.0f} B"


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)
