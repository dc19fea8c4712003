"""What any model proposes, before the check decides whether it may be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.chunking.chunks import Chunk
from scrapemind.models.registry import AnswerModel
from scrapemind.results import YesNo

Verdict = Literal["answer", "absent", "unsure", "ambiguous", "needs_whole_page"]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """As it stands alone."""
    typed: str
    """As it was asked, perhaps leaning on `earlier` ones."""
    earlier: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Citation:
    """Words that a model says stand in a chunk. Only the check finds out whether they do."""

    chunk: int
    text: str


@dataclass(frozen=True, slots=True)
class Draft:
    """A chat model gives `text` and `citations`. Code that points at the page gives `excerpts`."""

    verdict: Verdict
    text: str = ""
    """A model's own wording: of the answer, or of a question to ask back if it is `ambiguous`."""
    citations: list[Citation] = field(default_factory=list)
    """The support for an answer; with any other verdict, what the page says nearby."""
    key: str = ""
    """The few words that answer the question."""
    yes_no: YesNo | None = None
    count: int | None = None
    """Rows that code counted. Its key is then not sought in them, where "3" may be "3 GB"."""
    excerpts: list[Excerpt] = field(default_factory=list)
    """Like `citations`, but already found on the page."""
    remark: str = ""
    """Our own words: a result that code worked out, or why there is no answer."""
    names: list[str] | None = None
    """For "which is the cheapest", the winning rows' names. The key is then their figure."""


@dataclass(frozen=True, slots=True)
class Drafts:
    model: AnswerModel
    each: list[Draft]
    """One for each page, if the model read them one by one."""
    chunks: list[Chunk]
    """What the citations count in: the chunks that search found, or a whole page's."""
    failed: bool = False
    """The chosen model gave no usable reply."""
    note: str = ""
