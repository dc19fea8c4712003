"""Whether a model's wording says just what its quotes say: every word, each in the same role.

No list of words says what a paraphrase may change. The few changes that are known to be safe are
made here, and any other difference means that the page's own words are shown.
"""

import re
from collections.abc import Iterator, Sequence

from scrapemind.answering.wording.excerpts import Excerpt
from scrapemind.chunking.chunks import Chunk
from scrapemind.chunking.statements import statements
from scrapemind.text.quantities import quantities
from scrapemind.text.sentences import sentences
from scrapemind.text.tokens import tokenize

_MAX_OPTIONS = 6
_WORD_OR_MARK = re.compile(r"[^\W_]+|~~|[^\s\"“”„«»*`]")
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_ONE_CLAUSE = re.compile(
    r"(?!.*(?:[,;:()]|\b(?:and|or|but|if|unless|not|no|only|that|which|who)\b))"
)
_PASSIVE = re.compile(
    r"(?P<what>.+) (?:was|were) (?P<done>\w+ed)(?P<when> (?:in|on) \d[\w ]*)? by (?P<who>[A-Z]\w*"
    r"(?: [A-Z]\w*)*)(?P<then> (?:in|on) \d[\w ]*)?"
)
_ENDS_WITH_WHEN = re.compile(r"(?P<clause>.+) (?P<when>(?:in|on) (?:\d{1,2} )?(?:[A-Z]\w+ )?\d{4})")
_ASKS_WHICH = re.compile(r"^(?:do|did) you mean|^which(?: one)?(?: do you mean)?[:,]", re.I)


def says_the_same(wording: str, excerpts: Sequence[Excerpt]) -> bool:
    """Sentence for sentence. A row, a list or code is always given as the page has it."""
    pieces = [piece for excerpt in excerpts for piece in excerpt.pieces]
    if len(excerpts) > 1 or excerpts[0].left or any(p.part.kind != "paragraph" for p in pieces):
        return False
    tag = pieces[0].chunk.language or "en"
    quoted = [sentence for piece in pieces for sentence in _sentences(piece.text, tag)]
    said = _sentences(wording, tag)
    return len(said) == len(quoted) and all(
        _gist(own, tag) in [_gist(form, tag) for form in _forms(theirs, tag)]
        for own, theirs in zip(said, quoted, strict=True)
    )


def asks_in_the_pages_words(wording: str, chunks: Sequence[Chunk]) -> bool:
    """Whether a clarifying question only offers a choice among the page's own names for things."""
    offered = _ASKS_WHICH.sub("", wording.strip())
    options = re.split(r",? or |, ", offered.rstrip("?？"))
    if not offered.endswith(("?", "？")) or not 1 < len(options) <= _MAX_OPTIONS:
        return False
    names = [
        set(_gist(" ".join([*chunk.path_at(one.start), *(c for _, c in one.fields[:1])]), "en"))
        for chunk in chunks
        for one in statements(chunk)
    ]
    words = [set(_gist(option, "en")) for option in options]
    return all(own and any(own <= name for name in names) for own in words)


def _sentences(text: str, tag: str) -> list[str]:
    return [text[start:end].rstrip(".。") for start, end in sentences(text, tag)]


def _forms(sentence: str, tag: str) -> Iterator[str]:
    """A simple English clause may also be put in the active voice, or start with its date."""
    yield sentence
    if tag == "en" and _ONE_CLAUSE.match(sentence):
        if match := _PASSIVE.fullmatch(sentence):
            yield match.expand(r"\g<who> \g<done> \g<what>\g<when>\g<then>")
        if match := _ENDS_WITH_WHEN.fullmatch(sentence):
            yield match.expand(r"\g<when>, \g<clause>")


def _gist(text: str, tag: str) -> list[object]:
    """Its words and marks in order, blind to case, articles, and how a value is spelt."""
    gist: list[object] = []
    position = 0
    for value in quantities(text, tag):
        words = {token.value for token in tokenize(text[value.start : value.end])}
        if not value.vague and not words & {"business", "working", "calendar", "square", "full"}:
            before = text[position : value.start].rstrip()
            gist += _words(before.removesuffix(value.unit) if len(value.unit) == 1 else before, tag)
            gist.append((value.kind, value.value, value.unit))
            position = value.end
    return gist + _words(text[position:], tag)


def _words(text: str, tag: str) -> list[object]:
    text = text.casefold().replace("’", "'")
    for short, full in _CONTRACTED.items() if tag == "en" else ():
        text = text.replace(short, full)
    return [word for word in _WORD_OR_MARK.findall(text) if tag != "en" or word != "the"]
