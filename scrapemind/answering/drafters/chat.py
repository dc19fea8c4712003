"""Have a chat model draft an answer. Nothing in the draft is trusted until it is checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from scrapemind.answering.draft import Citation, Draft, Drafts, Question, Verdict
from scrapemind.answering.drafters.chat_prompt import PROMPT_REVISION, build_prompt
from scrapemind.chunking.chunks import Chunk
from scrapemind.context import CallContext
from scrapemind.errors import ModelError
from scrapemind.models.registry import AnswerModel
from scrapemind.models.remote.chat import Completion, Prompt, complete
from scrapemind.models.remote.throttle import Transient, with_retries
from scrapemind.progress import Progress, Step, silent
from scrapemind.results import YesNo
from scrapemind.retrieval.retrieve import Retrieval
from scrapemind.settings import Settings
from scrapemind.store.meter import Meter, estimate_tokens
from scrapemind.text.questions import needs_whole_page

WHOLE_PAGE_CHARS = 400_000
"""About 100,000 tokens: within one minute of Gemini's free tier, and most models' windows."""
NEARBY_QUOTES = 3

_YES_OR_NO: dict[str, YesNo] = {"yes": "yes", "no": "no"}


class _Quote(msgspec.Struct):
    text: str
    chunk: int = 1


class _Reply(msgspec.Struct):
    verdict: Verdict
    quotes: list[_Quote] | None = None
    answer: str | None = None
    key: str | None = None
    yes_no: str | None = None


@dataclass(frozen=True, slots=True)
class ChatDrafter:
    model: AnswerModel
    context: CallContext

    @property
    def revision(self) -> str:
        return f"{self.model.name} {self.context.settings.gemini_model} {PROMPT_REVISION}"

    def draft(self, question: Question, retrieval: Retrieval) -> Drafts:
        """From the chunks that were found, or from whole pages if the question needs them."""
        chunks, first = retrieval.found.chunks, Draft("needs_whole_page")
        if not needs_whole_page(question.text):
            first = self._ask(question, chunks, whole_page=False)
        if first.verdict != "needs_whole_page" or retrieval.is_site or retrieval.gaps:
            return Drafts(self.model, [first], chunks)
        pages = (retrieval.pages.at(source.url) for source in retrieval.sources)
        chunks = [chunk for page in pages for chunk in page.chunks.values()]
        return Drafts(self.model, [self._ask(question, chunks, whole_page=True)], chunks)

    def _ask(self, question: Question, chunks: list[Chunk], *, whole_page: bool) -> Draft:
        return draft_answer(
            *(question.typed, chunks),
            earlier=question.earlier,
            whole_page=whole_page,
            model=self.model.name,
            settings=self.context.settings,
            meter=self.context.meter,
            progress=self.context.progress,
        )


def fits(chunks: Sequence[Chunk]) -> bool:
    """Whether a chat model may be sent all of these at once."""
    return sum(len(chunk.text) for chunk in chunks) <= WHOLE_PAGE_CHARS


def draft_answer(
    question: str,
    chunks: Sequence[Chunk],
    *,
    earlier: Sequence[str] = (),
    whole_page: bool = False,
    model: str,
    settings: Settings,
    meter: Meter,
    progress: Progress = silent,
) -> Draft:
    """A reply that is blocked, cut off or malformed raises `ModelError`: it is never `absent`."""
    if not fits(chunks):
        raise ModelError(
            f"A chat model is sent at most {WHOLE_PAGE_CHARS:,} characters, and this question "
            "needs more. Ask about one part."
        )
    prompt = build_prompt(question, chunks, earlier, whole_page=whole_page)

    def attempt() -> Completion:
        progress(Step("answer", f"Asking {model}"))
        return _metered(model, prompt, settings, meter)

    reply = with_retries(attempt, progress)
    if reply.fault:
        raise ModelError(reply.fault)
    return _draft(_parse(reply.text, model), whole_page)


def _metered(model: str, prompt: Prompt, settings: Settings, meter: Meter) -> Completion:
    booked = estimate_tokens(prompt.system + prompt.user)
    meter.spend(tokens=booked)
    try:
        reply = complete(model, prompt, settings)
    except (ModelError, Transient):
        meter.correct(tokens=-booked)
        raise
    meter.correct(tokens=reply.tokens - booked if reply.tokens else estimate_tokens(reply.text))
    return reply


def _parse(text: str, model: str) -> _Reply:
    """Models that are held to no schema put their JSON in a code fence."""
    body = text[text.find("{") : text.rfind("}") + 1].encode(errors="replace")
    try:
        return msgspec.json.decode(body, type=_Reply, strict=False)
    except (msgspec.DecodeError, RecursionError):
        raise ModelError(
            f"{model} did not reply in the form that was asked for. Try again, or another model."
        ) from None


def _draft(reply: _Reply, whole_page: bool) -> Draft:
    citations = [Citation(quote.chunk - 1, quote.text) for quote in reply.quotes or []]
    text, nearby = (reply.answer or "").strip(), citations[:NEARBY_QUOTES]
    match reply.verdict:
        case "answer":
            yes_no = _YES_OR_NO.get((reply.yes_no or "").lower())
            return Draft("answer", text, citations, reply.key or "", yes_no)
        case "ambiguous":
            return Draft("ambiguous", text, nearby)
        case "needs_whole_page" if whole_page:
            return Draft("unsure", citations=nearby)
    return Draft(reply.verdict, citations=nearby)
