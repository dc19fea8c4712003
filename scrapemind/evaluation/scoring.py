"""Hold answers against what was expected, on four measures that fail for different reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scrapemind.errors import UsageError
from scrapemind.evaluation.rows import BadRow, Row
from scrapemind.results import Answer
from scrapemind.text.quantities import quantities
from scrapemind.text.tokens import meaning, tokenize

MEASURES = ("retrieval", "correctness", "support", "abstention")


@dataclass(slots=True)
class Score:
    passed: int = 0
    total: int = 0
    rate: float | None = None
    """None if no question was of a kind that this measures."""

    def add(self, *, passed: bool) -> None:
        self.passed, self.total = self.passed + passed, self.total + 1
        self.rate = self.passed / self.total


@dataclass(frozen=True, slots=True)
class Miss:
    line: int
    question: str
    measure: str
    """One of the four, or `error` for a row that could not be put to its page at all."""
    expected: str
    got: str


@dataclass(slots=True)
class Evaluation:
    questions: int = 0
    scores: dict[str, Score] = field(default_factory=lambda: {name: Score() for name in MEASURES})
    misses: list[Miss] = field(default_factory=list)
    models: dict[str, int] = field(default_factory=dict)
    """How many questions each model took. Two names mean that one stood in for the other."""
    kinds: dict[str, Score] = field(default_factory=dict)
    """For each `kind` in the file, the share of its questions that had no miss."""

    def meets(self, threshold: float) -> bool:
        """Whether every row could be asked, and every measure reaches the threshold."""
        if not 0 <= threshold <= 1:
            raise UsageError("A threshold is a share from 0 to 1, such as 0.8.")
        rates = [score.rate for score in self.scores.values() if score.rate is not None]
        asked = all(miss.measure != "error" for miss in self.misses)
        return asked and all(rate >= threshold for rate in rates)

    def add(self, row: Row, answer: Answer) -> None:
        self.questions += 1
        self.models[answer.model] = self.models.get(answer.model, 0) + 1
        marks = list(_marks(row, answer))
        if row.kind:
            self.kinds.setdefault(row.kind, Score()).add(passed=all(mark[1] for mark in marks))
        for measure, passed, expected, got in marks:
            self.scores[measure].add(passed=passed)
            if not passed:
                self.misses.append(Miss(row.line, row.question, measure, expected, got))

    def add_error(self, row: Row | BadRow, message: str) -> None:
        self.questions += 1
        self.misses.append(Miss(row.line, row.question, "error", "", message))


def _marks(row: Row, answer: Answer) -> Iterator[tuple[str, bool, str, str]]:
    """For each measure that applies: its name, the outcome, what was expected and what came."""
    said = answer.answer or ""
    got = said or f"{answer.status}: {answer.message}"
    if not row.answers:
        yield "abstention", answer.status != "answered", "no answer", got
        return
    # A page seldom holds the very word "yes", so only the evidence can show where that stands.
    literal = [text for text in row.answers if not _yes_or_no(text)]
    evidence = [row.evidence] if row.evidence else literal
    if evidence:
        found = any(holds(chunk.text, text) for chunk in answer.chunks for text in evidence)
        places = "; ".join(" › ".join(chunk.heading_path) or chunk.url for chunk in answer.chunks)
        yield "retrieval", found, " | ".join(evidence), places
    terms = [f", and {text}" for text in row.also] + [f", never {text}" for text in row.never]
    terms += [f", with the value {row.value}"] if row.value else []
    yield "correctness", _is_right(row, answer), " | ".join(row.answers) + "".join(terms), got
    if answer.status == "answered":
        quoted = " … ".join(quote.text for quote in answer.quotes)
        yield "support", _supported(answer, evidence), " | ".join(evidence), quoted


def _yes_or_no(text: str) -> str:
    return word if (word := text.casefold().rstrip(".")) in ("yes", "no") else ""


def _is_right(row: Row, answer: Answer) -> bool:
    """A yes or a no is held against the verdict, since a passage may have either word in it."""
    said = answer.answer or ""
    return (
        any(
            answer.yes_no == _yes_or_no(text) if _yes_or_no(text) else holds(said, text)
            for text in row.answers or []
        )
        and (not row.value or holds(answer.value or str(answer.count or ""), row.value))
        and all(holds(said, text) for text in row.also)
        and not any(holds(said, text) for text in row.never)
    )


def _supported(answer: Answer, evidence: list[str]) -> bool:
    """The quotes stand in their chunks, and hold the evidence or are a part of it."""
    exact = all(quote.text in answer.chunks[quote.chunk].text for quote in answer.quotes)
    return exact and any(
        not evidence
        or any(holds(quote.text, text) for text in evidence)
        or any(holds(text, quote.text) and not quote.context for text in evidence)
        for quote in answer.quotes
    )


def holds(text: str, wanted: str) -> bool:
    """Whole words, whatever their case and punctuation: `1200` is in `1,200`, `12` is not."""
    words, sought = ("".join(f"\0{token.value}\0" for token in tokenize(t)) for t in (text, wanted))
    if sought in words if sought else wanted in text:
        return True
    match quantities(wanted):
        case [value] if not meaning(wanted[: value.start] + wanted[value.end :]):
            return any(q.bears(value) and value.unit in ("", q.unit) for q in quantities(text))
    return False
