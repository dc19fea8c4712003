"""A draft with each claim marked by its verdict, and the passages beside their paragraph."""

from collections.abc import Iterator
from itertools import starmap
from typing import TYPE_CHECKING

from scrapemind.presentation.quotes import QuoteGroup
from scrapemind.presentation.verdicts import (
    VERDICTS,
    count_line,
    differences,
    draft_stretches,
    present_verdict,
    stretches,
)
from scrapemind.ui.views.answer import ICONS, figure, verdict
from scrapemind.ui.views.evidence import rank
from scrapemind.ui.views.markup import Content, Html, direction, icon, note, said, tag

if TYPE_CHECKING:
    from scrapemind import Verification, VerifiedText

_ICONS = {"supported": ICONS["answered"], "contradicted": "cancel"} | ICONS

_Stretch = tuple[str, int | None]


def draft(verified: "VerifiedText") -> Html:
    counts = (
        tag(f"span.{status}", verdict(_ICONS[status], f"{n:,} {VERDICTS[status].phrase.lower()}"))
        for status, n in verified.counts.items()
        if n
    )
    return tag(
        "section.sm-draft",
        tag("header", counts, role="status", aria_label=count_line(verified)),
        note(verified.message, "warning") if verified.message else None,
        (_paragraph(parts, verified) for parts in _paragraphs(verified) if parts),
        aria_label="Verdicts",
    )


def so_far(results: "list[Verification]", skipped: int) -> Html:
    """The verdicts that have been reached while others are still to come."""
    return tag("div.sm-claims", (_claim(n, result) for n, result in enumerate(results, skipped)))


def _paragraphs(verified: "VerifiedText") -> list[list[_Stretch]]:
    paragraphs: list[list[_Stretch]] = [[]]
    for text, claim in draft_stretches(verified):
        first, *rest = text.split("\n\n") if claim is None else [text]
        paragraphs[-1] += [(first, claim)] if first else []
        paragraphs += [[(part, None)] if part else [] for part in rest]
    return paragraphs


def _paragraph(parts: list[_Stretch], verified: "VerifiedText") -> Html:
    claims = verified.claims
    words = (text if n is None else _marked(text, n, claims[n]) for text, n in parts)
    return tag(
        "div.sm-paragraph",
        tag("p.text", words, dir=direction(" ".join(text for text, _ in parts))),
        tag("div.sm-claims", (_claim(n, claims[n]) for _, n in parts if n is not None)),
    )


def _marked(text: str, n: int, result: "Verification") -> Html:
    """The draft's own sentence. Its "it" may have been spelt out in the claim, moving the marks."""
    label = f"Claim {n + 1}: {VERDICTS[result.status].phrase}"
    sign = tag(
        "button.sm-sign",
        icon(_ICONS[result.status]),
        str(n + 1),
        data_jump=str(n),
        aria_label=label,
    )
    marks = result.marks if text == result.claim else []
    return tag(f"span.sm-claimed.{result.status}", sign, tag("u", _bold(stretches(text, marks))))


def _bold(parts: list[tuple[str, bool]]) -> Iterator[Content]:
    return (tag("b", text) if differs else text for text, differs in parts)


def _claim(n: int, result: "Verification") -> Html:
    shown = present_verdict(result)
    # Of passages that are merely close, at most the likeliest is open.
    opened = len(shown.sections) if result.quotes else int(result.status == "undecided")
    return tag(
        f"article.sm-card.sm-claim.{result.status}",
        tag("header", rank(n), verdict(_ICONS[result.status], shown.outcome.phrase)),
        tag("p.sm-claim-text", _bold(shown.claim), dir=direction(result.claim)),
        (said("p.sm-remark", text) for text in (differences(result), shown.message) if text),
        starmap(_opened, shown.sections[:opened]),
        starmap(_closed, shown.sections[opened:]),
        data_chunk=str(n),
        tabindex="-1",
    )


def _opened(title: str, groups: list[QuoteGroup]) -> Content:
    return tag("h3.sm-label", title) if title else None, [figure(one, jump=False) for one in groups]


def _closed(title: str, groups: list[QuoteGroup]) -> Html:
    return tag("details.sm-closest", tag("summary", title), _opened("", groups))
