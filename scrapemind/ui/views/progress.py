"""A job's latest step, in words and as a bar."""

from scrapemind.progress import Stage, Step
from scrapemind.text.humanize import dotted
from scrapemind.ui.views.markup import Html, short, tag

_STAGES: dict[Stage, str] = {
    "download": "Downloading",
    "fetch": "Fetching",
    "render": "Rendering in a browser",
    "embed": "Indexing",
    "wait": "Waiting",
    "search": "Searching",
    "answer": "Answering",
    "crawl": "Crawling",
    "export": "Exporting",
}


def progress(step: Step | None, otherwise: str) -> Html:
    """`otherwise` names the work until it reports a step."""
    if step is None:
        return _shown(otherwise, "", None)
    stage = _STAGES[step.stage]
    detail = dotted(short(step.detail.removeprefix(f"{stage} ")), _amount(step))
    share = min(step.done / step.total, 1) if step.done is not None and step.total else None
    return _shown(stage, detail, share)


def _amount(step: Step) -> str:
    if step.done is None or not step.total:
        return ""
    if step.stage == "download":
        return f"{step.done / 1e6:,.0f} of {step.total / 1e6:,.0f} MB"
    if step.stage == "wait":
        return f"{step.total - step.done:.0f} s"
    return f"{step.done:,.0f} of {step.total:,.0f} pages" if step.stage == "crawl" else ""


def _shown(stage: str, detail: str, share: float | None) -> Html:
    bar = tag(
        "div.sm-bar.unknown" if share is None else "div.sm-bar",
        tag("div", style=None if share is None else f"width: {share:.1%}"),
        role="progressbar",
        aria_label=stage,
        aria_valuenow=None if share is None else f"{share * 100:.0f}",
    )
    return tag(
        "div.sm-progress", tag("p", tag("b", stage), tag("span", detail and f" · {detail}")), bar
    )
