"""The library's ways of checking claims: one, many, or all those of a draft."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path

from scrapemind.answering import loading
from scrapemind.answering.claims.outcome import verdict_on
from scrapemind.answering.claims.results import Verification, VerifiedText
from scrapemind.answering.claims.texts import Claim, claims_in, typed_draft
from scrapemind.context import open_context
from scrapemind.errors import UsageError
from scrapemind.freshness.targets import Corpus, Target, make_fresh
from scrapemind.models.registry import choose_model
from scrapemind.page import Document, Page
from scrapemind.parallel import in_order
from scrapemind.progress import Progress, Step, Stopwatch, silent
from scrapemind.settings import Settings
from scrapemind.text import questions

MAX_CLAIMS = 1000
MAX_DRAFT_CHARS = 1_000_000
_READ_AT_ONCE = 3
_NO_LINK = "Not checked: no source was given, and its paragraph has no link."


def verify(
    target: Target,
    claim: str,
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Verification:
    """Say whether a URL, several URLs or a `Site` supports a claim or contradicts it, and where."""
    return _verify(target, claim, settings or Settings(), progress, as_of, batched=False)


def verify_many(
    claims: Iterable[tuple[Target, str]],
    *,
    as_of: date | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Iterator[Future[Verification]]:
    """Check unrelated claims side by side. Each `result()`, in order, is what `verify` gives."""
    settings = settings or Settings()
    return in_order(
        lambda pair: _verify(pair[0], pair[1], settings, progress, as_of),
        claims,
        loading.at_once(settings),
    )


def verify_text(
    draft: str | PathLike[str] | Page,
    target: Target | None = None,
    *,
    as_of: date | None = None,
    max_claims: int = MAX_CLAIMS,
    on_claim: Callable[[Verification], None] | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> VerifiedText:
    """Check each claim of a draft: plain text or Markdown, a file's `Path`, or a `Page`.

    With no target, a claim is checked against the links in its sentence or paragraph. `on_claim`
    gets each verdict as it is reached. A draft stays on this machine unless a model was named.
    """
    settings = settings or Settings()
    document = _read(draft, settings, progress)
    text, claims = claims_in(document)
    if not claims:
        raise UsageError("The draft makes no claim that can be checked. Give whole sentences.")
    if len(claims) > max_claims:
        raise UsageError(f"The draft has over {max_claims:,} claims. Check it in parts.")
    if target is None and not any(claim.links for claim in claims):
        raise UsageError("No claim of the draft has a link beside it. Give the sources to check.")
    settings = settings.replace(model=choose_model(settings, public=False).name)
    if target is None:  # Whoever wrote the draft chose the links.
        settings = settings.replace(foreign_urls=True)
    verified = []
    for result in _verify_all(claims, target, settings, progress, as_of):
        verified.append(result)
        progress(Step("answer", "Checking the claims", len(verified), len(claims)))
        if on_claim:
            on_claim(result)
    whole = VerifiedText(text=text, title=document.title, claims=verified)
    if isinstance(document, Page):
        return replace(whole, is_partial=document.status != "ok", message=document.reason or "")
    return whole


def _read(draft: str | PathLike[str] | Page, settings: Settings, progress: Progress) -> Document:
    from scrapemind.reading import read

    if isinstance(draft, str):
        if len(draft) > MAX_DRAFT_CHARS:
            raise UsageError(
                f"The draft is over {MAX_DRAFT_CHARS:,} characters. Check it in parts."
            )
        return typed_draft(draft)
    if not isinstance(draft, Page):
        draft = read(str(Path(draft).expanduser().absolute()), settings=settings, progress=progress)
    if draft.status == "unreadable":
        raise UsageError(f"The draft could not be read. {draft.reason}")
    return draft


def _verify_all(
    claims: list[Claim],
    target: Target | None,
    settings: Settings,
    progress: Progress,
    as_of: date | None,
) -> Iterator[Verification]:
    """The sources are read once, however many claims rest on them."""

    def fresh(source: Target) -> Corpus:
        with open_context(settings, progress, as_of=as_of) as context:
            return make_fresh(source, context)

    def one(claim: Claim) -> Verification:
        result = Verification(status="undecided", claim=claim.text, message=_NO_LINK)
        try:
            if source := given or (claim.links and linked[claim.links].result()):
                result = _verify(source, claim.text, settings, progress, as_of)
        except UsageError as error:  # One odd sentence or link must not sink the rest.
            result = replace(result, message=f"Not checked. {error}")
        return replace(result, span=claim.span)

    loading.start(settings, reader=True, batched=True)
    given = None if target is None else fresh(target)
    links = [] if given else list(dict.fromkeys(claim.links for claim in claims if claim.links))
    linked = dict(zip(links, in_order(fresh, links, _READ_AT_ONCE), strict=True))
    return (done.result() for done in in_order(one, claims, loading.at_once(settings)))


def _verify(
    source: Target | Corpus,
    claim: str,
    settings: Settings,
    progress: Progress,
    as_of: date | None,
    *,
    batched: bool = True,
) -> Verification:
    claim, watch = _cleaned(claim), Stopwatch()
    with open_context(settings, progress, as_of=as_of, batched=batched) as context:
        loading.start(settings, claim, reader=True, batched=batched)
        corpus = make_fresh(source, context)
        watch.lap("read")
        result = verdict_on(claim, corpus, context)
        watch.lap("answer")
        return replace(result, usage=context.meter.usage, timings=watch.laps())


def _cleaned(claim: str) -> str:
    try:
        return questions.cleaned(claim)
    except UsageError:
        raise UsageError(
            f"A claim must have words, and at most {questions.MAX_CHARS:,} characters. "
            "Give one sentence, or check a longer text as a draft."
        ) from None
