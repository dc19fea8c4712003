"""A second opinion on the proposals that the reader leaves in doubt."""

from collections.abc import Callable
from math import log

from scrapemind.answering.drafters.local.calibration import Scorer, Signals, clip
from scrapemind.answering.drafters.local.gating import Rated, Weighed
from scrapemind.answering.drafters.local.shortlist import JUDGED_CHARS, TITLE_CHARS, plain

Review = Callable[[str, str], float]
"""From a page's title and a passage, the log-odds that it answers the question in hand."""

_HOPELESS, _CERTAIN = 0.1, 0.95
_MOST = 2


def in_doubt(look: Weighed) -> list[Rated]:
    is_open = look.right < _CERTAIN
    return [one for one in look.rated[:_MOST] if is_open and one[1] > _HOPELESS]


def opinion(rated: Rated, review: Review) -> Signals:
    proposal, chance = rated
    title = proposal.excerpt.pieces[0].chunk.title[:TITLE_CHARS]
    return {
        "own": log(chance / (1 - chance)),
        "second": clip(review(title, plain(proposal.text[:JUDGED_CHARS])), 16),
    }


def reviewed(look: Weighed, scorer: Scorer, review: Review) -> Weighed:
    """The same look with new chances. A rival is reviewed only if the best is still not sure."""
    rated: list[Rated] = []
    for one in in_doubt(look):
        [chance] = scorer.chances([opinion(one, review)])
        rated.append((one[0], chance))
        if chance >= look.thresholds.answer_above:
            break
    return look._replace(rated=sorted(rated, key=lambda one: -one[1])) if rated else look
