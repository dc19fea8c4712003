"""A job's latest step, in words and as a bar."""

from scrapemind.presentation.progress import STAGES, amount, share_done
from scrapemind.progress import Step
from scrapemind.text.humanize import dotted
from scrapemind.ui.views.markup import Html, short, tag


def progress(step: Step | None, otherwise: str) -> Html:
    """`otherwise` names the work until it reports a step."""
    if step is None:
        return _shown(otherwise, "", None)
    stage = STAGES[step.stage]
    detail = dotted(short(step.detail.removeprefix(f"{stage} ")), amount(step))
    return _shown(stage, detail, share_done(step))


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
