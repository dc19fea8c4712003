"""Have the reader weigh a claim: against the best statements together, then the likeliest alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log
from typing import NamedTuple

from scrapemind.answering.claims.comparison import Comparison
from scrapemind.answering.claims.figures import restated
from scrapemind.answering.claims.judges.subjects import Subject
from scrapemind.answering.drafters.local.calibration import Signals, clip
from scrapemind.answering.drafters.local.inquiry import Inquiry
from scrapemind.answering.drafters.local.shortlist import Candidate, digest, plain, titled
from scrapemind.answering.wording.excerpts import Excerpt, statement_excerpt
from scrapemind.chunking.outline import LABELS
from scrapemind.models.local.reader import Reader, Stance
from scrapemind.retrieval.pages import Pages

_TOGETHER = 5
_ALONE_IF_SILENT = 3
_QUOTED = 3
_ALONE_CHARS = 480
_COVERAGE_WEIGHT = 4
_LABEL_PENALTY = 3
_CLEAR = log(0.7)
"""Once one excerpt agrees this surely with the statements together, no more are read."""


class Witness(NamedTuple):
    """An excerpt, and what the reader made of it alone."""

    excerpt: Excerpt
    seed: Candidate
    stance: Stance


@dataclass(frozen=True)
class Hearing:
    inquiry: Inquiry
    read: list[Candidate]
    stance: Stance
    """What those that were read say together."""
    witnesses: list[Witness]
    pages: Pages

    @cached_property
    def support(self) -> list[Excerpt]:
        """The excerpt that best supports the claim, with those that hold what it leaves out."""
        ranked = sorted(self.witnesses, key=lambda one: -one.stance.yes)
        best = next((one for one in ranked if not self._has_rival([one.excerpt])), ranked[0])
        chosen = [best.excerpt]
        others = [one.excerpt for one in ranked] + self.nearby
        for other in others if not self._has_rival(chosen) else ():
            if len(chosen) < _QUOTED and self._adds(
                other, chosen, is_enough=best.stance.yes > _CLEAR
            ):
                chosen.append(other)
        return chosen

    @cached_property
    def objection(self) -> Witness:
        """The one that best contradicts it. The reader also says no to what is beside the point."""

        def merit(one: Witness) -> float:
            compared = self.compared([one.excerpt])
            has_rival = any(figure.rivals for figure in compared.figures)
            is_barred = bool(compared.bars_contradiction())
            return one.stance.no + self._coverage([one.excerpt]) + 0.3 * has_rival - 2 * is_barred

        return max(self.witnesses, key=merit)

    @cached_property
    def objections(self) -> list[Excerpt]:
        """That one, and the best match for the claim's words if the reader says no to it too."""
        chosen, first = [self.objection.excerpt], self.witnesses[0]
        both = self.compared([*chosen, first.excerpt])
        agrees = first is not self.objection and first.stance.no > first.stance.yes
        keeps = len(both.unstated) == len(self.compared(chosen).unstated)
        return [*chosen, first.excerpt] if agrees and keeps else chosen

    @property
    def nearby(self) -> list[Excerpt]:
        return [_excerpt(one, self.pages) for one in self.read]

    def compared(self, excerpts: Sequence[Excerpt]) -> Comparison:
        return Comparison(self.inquiry.question, [p for one in excerpts for p in one.pieces])

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self.inquiry, self.compared(self.support).names)

    def _has_rival(self, excerpts: Sequence[Excerpt]) -> bool:
        return any(figure.rivals for figure in self.compared(excerpts).figures)

    def _adds(self, other: Excerpt, chosen: list[Excerpt], *, is_enough: bool) -> bool:
        if any(one.covers(piece) for one in chosen for piece in other.pieces):
            return False
        before, after = self.compared(chosen), self.compared([*chosen, other])
        if len(after.unstated + after.foreign_names) < len(before.unstated + before.foreign_names):
            return True
        return not is_enough and self._coverage([*chosen, other]) > self._coverage(chosen) + 0.1

    def _coverage(self, excerpts: Sequence[Excerpt]) -> float:
        compared = self.compared(excerpts)
        return self.inquiry.coverage(f"{compared.labels}\n{compared.quoted}")

    @cached_property
    def signals(self) -> Signals:
        inquiry, stances = self.inquiry, [one.stance for one in self.witnesses]
        together = " ".join(one.statement.alone for one in self.read)
        backer = next(one for one in self.witnesses if one.excerpt is self.support[0])
        return (
            _of_stance("together", self.stance)
            | self._subject.on_page
            | _of_stance("backer", backer.stance)
            | _of_stance("objector", self.objection.stance)
            | self._of_quotes("backer", self.support, backer.seed)
            | self._of_quotes("objector", [self.objection.excerpt], self.objection.seed)
            | {
                "least_silence": clip(min(one.silent for one in stances), 5),
                "most_silence": exp(max(one.silent for one in stances)),
                "one_witness": backer is self.objection,
                "best_relevance": max(one.relevance for one in self.read),
                "best_passage": max(one.passage.score for one in self.read),
                "best_cosine": max(one.passage.cosine for one in self.read),
                "coverage": inquiry.coverage(together),
                "unseen_words": min(len(inquiry.unseen), 4),
                "unseen_share": len(inquiry.unseen) / (len(inquiry.weights) or 1),
                "words": log(1 + len(inquiry.weights)),
            }
        )

    def _of_quotes(self, role: str, excerpts: Sequence[Excerpt], seed: Candidate) -> Signals:
        compared = self.compared(excerpts)
        figures, has_rival = compared.figures, self._has_rival(excerpts)
        signals = {
            "relevance": seed.relevance,
            "coverage": self._coverage(excerpts),
            "figures_stated": bool(figures) and not compared.unstated,
            "figure_rounded": any(one.is_rounded for one in figures),
            "figure_differs": has_rival,
            "figure_absent": any(not one.rivals for one in compared.unstated),
            "name_absent": bool(compared.absent_names),
            "name_foreign": bool(compared.foreign_names),
            "name_differs": bool(compared.absent_names and compared.rival_names),
            "negation_differs": compared.negation_differs,
            "modal_differs": bool(compared.modals),
            "coverage_if_figure_differs": self._coverage(excerpts) * has_rival,
            "relevance_if_figure_differs": seed.relevance * has_rival,
            "words_lacking": min(len(self.inquiry.missing(compared.surroundings)), 5),
        } | self._subject.beside(compared)
        return {f"{role}_{name}": value for name, value in signals.items()}


def _of_stance(role: str, stance: Stance) -> Signals:
    return {
        f"{role}_lean": clip(stance.yes - stance.no, 6),
        f"{role}_silence": clip(stance.silent, 5),
        f"{role}_yes": exp(stance.yes),
        f"{role}_no": exp(stance.no),
    }


def hear(
    inquiry: Inquiry, candidates: Sequence[Candidate], pages: Pages, reader: Reader
) -> Hearing:
    """The reader gets the claim in the passage's own figures, where code finds that they agree."""

    def stance_of(text: str) -> Stance:
        return reader.entail(restated(inquiry.question, text).rstrip("."), [text])[0]

    def promise(one: Candidate) -> float:
        coverage, is_label = inquiry.coverage(one.statement.body), one.statement.part.kind in LABELS
        return one.score + _COVERAGE_WEIGHT * coverage - _LABEL_PENALTY * is_label

    ranked = sorted(candidates, key=lambda one: -promise(one))
    text, read = digest(ranked, reader.length, _TOGETHER)
    together, witnesses = stance_of(text), list[Witness]()
    way = together.index(max(together))
    for seed in read[:_ALONE_IF_SILENT] if max(together) == together.silent else read:
        excerpt = _excerpt(seed, pages)
        if any(one.excerpt.covers(excerpt.pieces[0]) for one in witnesses):
            continue
        witnesses.append(Witness(excerpt, seed, stance_of(_alone(excerpt))))
        if min(together[way], witnesses[-1].stance[way]) > _CLEAR:
            break
    return Hearing(inquiry, read, together, witnesses, pages)


def _excerpt(seed: Candidate, pages: Pages) -> Excerpt:
    return statement_excerpt(seed.statement, pages.of(seed.statement.chunk))


def _alone(excerpt: Excerpt) -> str:
    first, *rest = excerpt.pieces
    text = " ".join([first.alone, *(piece.body for piece in rest)])
    return titled(first, plain(text[:_ALONE_CHARS]))
