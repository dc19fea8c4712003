"""An answer must deny what its quotes deny, and nothing that they affirm."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scrapemind.answering.check.facts import Evidence, Unsupported
from scrapemind.answering.check.quotes import Span
from scrapemind.text import vocabulary as words
from scrapemind.text.tokens import Token, is_content, is_negator, meaning, stem, stems, tokenize

YES_OR_NO = re.compile(
    r"\W*(?:(?P<yes>yes|ja|oui|sí)|no|nein|non)\b[*_]*\s*(?:[,.;:!—–]|- |$)", re.I
)

_CLAUSE_BREAK = re.compile(
    r"""[.!?;:,](?=[\s*"”]|$) | [|—›·…。、，] | \n(?![a-z]) | \s[-–]\s | \s\( | (?<!\()\)[\s,.]
    | \b(?:but|while|whereas|although|though|however|because|if|when|unless|so|and|which)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_IDIOM = re.compile(r"\b(?:or not|no matter|no\.(?= ?\d)|ne)\b\.?", re.I)
_PREFIXED = re.compile(
    r"(?:un|non)(\w{4,})|(?:in|im|il|ir|dis)(\w{2,}(?:ble|id|al|ive|ect|ete|wed))"
)
_NO_MARKS = str.maketrans("", "", "*`")
_ONLY = {stem("only")}
_UPPER_LIMIT = frozenset(map(stem, ("more", "later", "longer", "exceed")))
_QUIET = frozenset(map(stem, words.QUIET_NEGATORS))


@dataclass(frozen=True, slots=True)
class _Clause:
    about: frozenset[str]
    denied: tuple[str, ...]
    """For each negation, the word that it bears on."""
    quiet: int = 0
    """Words such as `free` or `closed`, which may stand for a negation in the other text."""
    span: Span | None = None

    @property
    def negations(self) -> int:
        return len(self.denied) + self.quiet

    def fit(self, other: "_Clause") -> tuple[int, int]:
        return len(self.about & other.about), -len(self.about ^ other.about)


def check_polarity(answer: str, question: str, evidence: Sequence[Evidence]) -> Iterator[Span]:
    """Raises on a negation dropped or added, and yields the spans that hold those kept."""
    lead = YES_OR_NO.match(answer)
    body = answer[lead.end() :] if lead else answer
    evidence = [e for e in evidence if not (e.span.context and e.span.text.endswith("?"))]
    source = " ".join(e.sentence.text for e in evidence)
    given = [c for e in evidence for c in _clauses(e.sentence.text, f"{body} {question}", e.span)]
    for clause in _clauses(body, source):
        _check_dropped(clause, given)
        if clause.denied:
            yield from _check_added(clause, given)
    _check_opposites(body, source)
    if lead:
        _check_yes_or_no(bool(lead["yes"]), body, _clauses(question, source), given)


def _clauses(text: str, other: str, span: Span | None = None) -> list[_Clause]:
    """`unsafe` counts as `not safe` where the `other` text speaks of `safe`."""
    counterparts = {token.value for token in tokenize(other)}
    quiet = _QUIET - meaning(other)
    clauses: list[_Clause] = []
    pending: list[Token] = []
    for piece in _pieces(_IDIOM.sub(" ", text.translate(_NO_MARKS))):
        tokens = [part for token in tokenize(piece) for part in _unprefixed(token, counterparts)]
        if clauses and len(tokens) > 1 and any(map(is_negator, tokens)) and not stems(tokens):
            clauses.pop()  # "… if it does not" belongs with the words before it.
            tokens = pending + tokens
        denied = tuple(_head(tokens, n) for n in range(len(tokens)) if _denies(tokens, n))
        if (about := stems(tokens)) or denied:
            clauses.append(_Clause(about, denied, len(about & quiet), span))
            pending = tokens
    return clauses


def _pieces(text: str) -> Iterator[str]:
    """In `dogs, cats and birds are not allowed`, the short pieces belong to the last one."""
    start = last = 0
    for cut in _CLAUSE_BREAK.finditer(text):
        tokens = tokenize(text[last : cut.start()])
        listed = cut[0] in (",", "and") and len(tokens) < 3 and not any(map(is_negator, tokens))
        if not listed:
            yield text[start : cut.start()]
            start = cut.end()
        last = cut.end()
    yield text[start:]


def _denies(tokens: list[Token], n: int) -> bool:
    """`neither … nor` and `not … nor` are one negation."""
    repeats = tokens[n].value == "nor" and any(map(is_negator, tokens[:n]))
    return is_negator(tokens[n]) and not repeats


def _unprefixed(token: Token, counterparts: set[str]) -> list[Token]:
    match = _PREFIXED.fullmatch(token.value)
    root = match and (match[1] or match[2])
    if root and root in counterparts and token.value not in (*counterparts, "unless"):
        return [token._replace(value="not"), token._replace(value=root)]
    return [token]


def _head(tokens: list[Token], n: int) -> str:
    nearest = (*tokens[n + 1 :], *reversed(tokens[:n]))
    return next((stem(token.value) for token in nearest if is_content(token)), "")


def _check_dropped(said: _Clause, given: list[_Clause]) -> None:
    if any((said.about, said.denied) == (clause.about, clause.denied) for clause in given):
        return
    stated = frozenset().union(*(clause.about for clause in given))
    ranked = sorted(given, key=lambda clause: (said.fit(clause), bool(clause.denied)), reverse=True)
    unplaced = set(said.about)  # Each word is taken to come from the clause that fits best.
    for clause in ranked:
        lost = [head for head in clause.denied if head in unplaced]
        unplaced -= clause.about
        needed = len(lost) or (clause is ranked[0] and _rewords_denial(said, clause, stated))
        if needed > said.negations:
            raise Unsupported("it leaves out a negation that stands in its quotes")


def _rewords_denial(said: _Clause, clause: _Clause, stated: frozenset[str]) -> bool:
    """Whether the denied word itself gave way to another, as "not permitted" to "allowed"."""
    if not set(clause.denied) - _ONLY:
        return False
    shared = len(said.about & clause.about)
    keeps_the_rest = shared > 1 and clause.about - said.about <= set(clause.denied)
    keeps_half = shared > 0 and 2 * shared >= len(clause.about)
    return (keeps_the_rest and not said.about <= clause.about) or (
        keeps_half and not said.about <= stated
    )


def _check_added(said: _Clause, given: list[_Clause]) -> Iterator[Span]:
    best = max((said.fit(clause)[0] for clause in given), default=0)
    closest = sorted(given, key=said.fit, reverse=True)
    bounded = closest and closest[0].span and re.search("within|up to", closest[0].span.text)
    if bounded and set(said.denied) <= _UPPER_LIMIT - closest[0].about:
        return  # "No more than 10 days" is "within 10 days".
    for clause in closest:
        bare_no = clause.denied == ("",)
        same_word = set(clause.denied) & set(said.denied) and said.fit(clause)[0] >= best - 1
        fits = said.fit(clause) == said.fit(closest[0]) or not said.about & closest[0].about
        verbatim = said.about and closest[0].about == said.about and clause is not closest[0]
        enough = clause.negations >= len(said.denied)
        if enough and (fits or ((bare_no or same_word) and not verbatim)):
            yield from filter(None, [clause.span])
            return
    raise Unsupported("it has a negation that does not stand in its quotes")


def _check_opposites(answer: str, source: str) -> None:
    said, given = _undenied(answer), _undenied(source)
    for pair in words.OPPOSITES:
        for word, opposite in (pair, pair[::-1]):
            if stem(word) in said - given and stem(opposite) in given - said:
                raise Unsupported(f"it says “{word}” where its quotes say “{opposite}”")


def _undenied(text: str) -> set[str]:
    """The roots of the words with no negation just before them: "not before" may be "after"."""
    tokens = tokenize(text)
    return {
        stem(token.value)
        for n, token in enumerate(tokens)
        if not any(map(is_negator, tokens[max(n - 3, 0) : n]))
    }


def _check_yes_or_no(yes: bool, body: str, asked: list[_Clause], given: list[_Clause]) -> None:
    """A plain yes or no says what the question says, or the reverse."""
    quoted = [c.span.text for c in given if c.span and not c.span.context]
    if page_says := next(filter(None, map(YES_OR_NO.match, quoted)), None):
        if bool(page_says["yes"]) != yes:
            raise Unsupported("its yes or no is the reverse of its quote's")
        return
    if any(clause.denied for clause in asked):
        return  # People answer "Isn't it free?" either way.
    topic = frozenset().union(*(clause.about for clause in asked))
    if yes and not meaning(body) - topic:
        _check_dropped(_Clause(topic, ()), given)
    elif yes and any(c.denied and c.about and topic <= c.about for c in given):
        raise Unsupported("it says yes where its quotes say no")
    elif not yes:
        affirmed = topic <= frozenset().union(*(clause.about for clause in given))
        if affirmed and not any(c.negations for c in given):
            raise Unsupported("it says no where its quotes say yes")
