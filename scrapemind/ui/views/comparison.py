"""Pages down and questions across. A cell opens to its quote."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scrapemind.presentation.answers import present
from scrapemind.presentation.cells import in_short
from scrapemind.results import Answer
from scrapemind.ui.views.answer import ICONS, figure
from scrapemind.ui.views.markup import Html, icon, link, note, said, short, tag

if TYPE_CHECKING:
    from scrapemind import TableRow


def table(rows: Sequence["TableRow"]) -> Html:
    questions = (tag("th", said("div", cell.question), scope="col") for cell in rows[0].cells)
    head = tag("thead", tag("tr", tag("th", "Page", scope="col"), questions))
    grid = tag("table", head, tag("tbody", map(_row, rows)))
    return tag("section.sm-comparison", grid, aria_label="Comparison", tabindex="0")


def _row(row: "TableRow") -> Html:
    name = link(row.url, said("span", row.title or short(row.url)))
    address = tag("span.sm-page", short(row.url)) if row.title else None
    return tag("tr", tag("th", name, address, scope="row"), map(_cell, row.cells))


def _cell(answer: Answer) -> Html:
    shown, is_answered = present(answer), answer.status == "answered"
    words = said("span", in_short(answer))
    title, groups = shown.lead if shown.lead.groups else shown.related
    return tag(
        f"td.{answer.status}",
        tag(
            "details",
            tag("summary", None if is_answered else icon(ICONS[answer.status]), words),
            note(answer.message) if answer.message else None,
            tag("h3.sm-label", title) if title else None,
            (figure(group, jump=False) for group in (groups if is_answered else groups[:1])),
        ),
        data_column=answer.question,
    )
