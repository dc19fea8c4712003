"""A figure or a name in a model's wording that its quotes contradict.

Such a model has misread the page, so even its choice of quotes is not trusted.
"""

import re
from collections.abc import Iterator, Sequence

from scrapemind.answering.draft import Draft
from scrapemind.chunking.statements import Statement
from scrapemind.text.languages import language
from scrapemind.text.quantities import Quantity, number_in_words, quantities
from scrapemind.text.tokens import is_content, key_span, meaning, stem, tokenize

_ADDRESS = re.compile(r"(?:\w{2,12}://|www\.|[\w.+-]{1,64}@(?=\w+\.))[^\s<>\"'`|()\[\]*…]*\w")
_OPTION = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)]\s", re.MULTILINE)
_SURNAME = re.compile(r" [A-Z][a-z]+ [a-z]+ed\b")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;›—|\n•]|\s-)[\s\"“‘'(*_`#>-]*$")


def conflict(draft: Draft, question: str, quotes: Sequence[Statement]) -> str:
    """The first conflict, in words; else nothing."""
    wording, tag = _LIST_NUMBER.sub("- ", draft.text), quotes[0].chunk.language or "en"
    quoted = "\n".join(quote.body for quote in quotes)
    around = "\n".join(text for quote in quotes for text in _surroundings(quote))
    literals = [*_ADDRESS.findall(wording), *_OPTION.findall(wording)]
    strays = [
        *(one for one in literals if one.casefold() not in around.casefold()),
        *_other_values(wording, question, quoted, around, tag),
        *_other_names(wording, quotes, around, tag),
    ]
    if strays:
        return f"“{strays[0]}” does not stand in its quotes"
    if draft.text and any(_is_in_another_column(draft.key, question, one) for one in quotes):
        return f"“{draft.key}” stands in another column than the one asked about"
    return ""


def _surroundings(quote: Statement) -> Iterator[str]:
    chunk = quote.chunk
    yield chunk.title
    yield from map(chunk.slice, (quote.part, *chunk.context(quote.start), *quote.labels[-1:]))


def _other_values(wording: str, question: str, quoted: str, around: str, tag: str) -> Iterator[str]:
    """Those that take the place of one in the quotes, or that come from nowhere."""
    said, known = quantities(wording, tag), quantities(around, tag)
    asked = quantities(question, tag)
    unsaid = [one for one in quantities(quoted, tag) if not any(_agree(one, s) for s in said)]
    reads_words = any(number_in_words(word, tag) for word in ("six", "sechs", "seis", "sei", "zes"))
    for value in (one for one in said if not one.vague):
        sources = [one for one in known if _agree(one, value)]
        rivals = [one for one in unsaid if not one.vague and one.shape[0] == value.shape[0]]
        if sources:
            is_former = all(one.struck for one in sources) and not value.struck
            is_stray = is_former and any(not one.struck for one in rivals)
        elif any(_agree(one, value) for one in asked):
            is_stray = value.shape[0] == "date" and bool(rivals)
        else:
            in_digits = wording[value.start].isdigit()
            is_stray = bool(rivals) or (in_digits and reads_words and value.value != ("1",))
        if is_stray:
            yield wording[value.start : value.end]


def _agree(known: Quantity, said: Quantity) -> bool:
    """Leniently, since a wording in another language may write a value in another way."""
    if known.bears(said) or said.bears(known):
        return True
    parts, own = (re.findall(r"[1-9]\d*", " ".join(one.value)) for one in (known, said))
    if known.kind != said.kind:
        parts += [str(int(known.value[0]) % 12)] if known.kind == "time" else []
        return set(own) <= set(parts) or set(parts) <= set(own)
    is_grouped = len(parts) != len(own) and len("".join(own)) > 3  # `1.200` for `1,200`.
    return is_grouped and "".join(parts) == "".join(own)


def _other_names(wording: str, quotes: Sequence[Statement], around: str, tag: str) -> Iterator[str]:
    """A name that the quotes lack, where they have one that the wording lacks."""
    page = "\n".join({quote.chunk.text for quote in quotes})
    plain = _lower_case(page, tag)
    words = _lower_case(wording, tag)
    is_translated = 2 * len(words & (plain | language(tag).stop_words)) < len(words)
    if language(tag).capitalises_nouns or is_translated:
        return
    known, said = meaning(around, tag), meaning(wording, tag)
    own = {stem(name, tag) for name in _names(around, tag, meaning(around, tag) - plain)}
    if own - said:
        chunks = {quote.chunk.id: quote.chunk for quote in quotes}.values()
        headings = (c.slice(part) for c in chunks for part in c.parts if part.kind == "heading")
        for name in _names(wording, tag, meaning("\n".join(headings), tag) - plain):
            if not any(word[:4] == stem(name.casefold(), tag)[:4] for word in known):
                yield name


def _names(text: str, tag: str, named: frozenset[str]) -> Iterator[str]:
    """A sentence's first word counts if it is one of `named`, or stands before a name."""
    for token in tokenize(text):
        written = text[token.start : token.end]
        if written.istitle() and len(written) > 2 and is_content(token, tag):
            opens = _OPENS_SENTENCE.search(text[max(token.start - 12, 0) : token.start])
            if not opens or stem(token.value, tag) in named or _SURNAME.match(text, token.end):
                yield written


def _lower_case(text: str, tag: str) -> set[str]:
    return {stem(one.value, tag) for one in tokenize(text) if text[one.start].islower()}


def _is_in_another_column(key: str, question: str, row: Statement) -> bool:
    asked = meaning(question)
    named = [
        (bool(meaning(name)) and meaning(name) <= asked, cell) for name, cell in row.fields[1:]
    ]
    holding = [is_asked for is_asked, cell in named if key_span(cell, key)]
    others = [cell for is_asked, cell in named if is_asked and not meaning(cell) <= asked]
    return bool(holding and others) and not any(holding)
