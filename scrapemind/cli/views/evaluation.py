"""The scores of an evaluation, after its misses."""

from typing import TYPE_CHECKING

from scrapemind.cli.streams import one_line
from scrapemind.cli.views.printout import Piece, Printout
from scrapemind.text.humanize import counted, dotted

if TYPE_CHECKING:
    from scrapemind.evaluation import Evaluation, Score


def evaluation_view(out: Printout, result: "Evaluation", threshold: float) -> None:
    for miss in result.misses:
        out.gap()
        out.add((f"Line {miss.line} · {miss.measure}  ", "dim"), one_line(miss.question))
        sides = {"expected": miss.expected, "got": miss.got}
        out.table([(name, "dim"), text] for name, text in sides.items() if text)
    out.heading(dotted(counted(result.questions, "question"), *result.models))
    out.table((_row(*score, threshold) for score in result.scores.items()), right=(1, 2))
    if result.kinds:
        out.heading("By kind")
        out.table((_row(one_line(k), score, 0) for k, score in result.kinds.items()), right=(1, 2))
    out.gap()
    if errors := sum(miss.measure == "error" for miss in result.misses):
        out.add((f"✗ {counted(errors, 'row')} could not be asked", "bold red"))
    elif not result.meets(threshold):
        out.add((f"✗ Below the threshold of {threshold:.0%}", "bold red"))
    elif threshold:
        out.add((f"✓ Every score is at least {threshold:.0%}", "bold green"))


def _row(name: str, score: "Score", threshold: float) -> list[Piece]:
    if score.rate is None:
        return [name, "-", ("none to score", "dim")]
    rate = (f"{score.rate:.0%}", "bold" if score.rate >= threshold else "bold red")
    return [name, rate, (f"{score.passed:,} of {score.total:,}", "dim")]
