"""Cut a draft into claims, each readable alone and with the links that stand by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scrapemind.answering.claims.grammar import subject
from scrapemind.answering.claims.pronouns import Antecedents
from scrapemind.chunking.outline import cells
from scrapemind.chunking.statements import prose
from scrapemind.page import Block, Document
from scrapemind.text.languages import UNSPACED
from scrapemind.text.sentences import Span, lines, sentences

_LINK = re.compile(r"(?<!!)\[((?:\\.|[^\[\]\\]|\[[^\[\]]{0,20}\]){0,500})\]\((https?://[^\s)]+)\)")
_BARE_LINK = re.compile(r"https?://(?:[^\s<>()\"]|\([^\s<>()]*\))*(?:[\w/=]|\([^\s<>()]*\))")
_MARKUP = re.compile(r"\\(?=\W)|[*`]")
_NOTE = r"\[\^?\d{1,3}\]|\^\d{1,3}\b|\((?i:sources?|link|see|via)\b[^()]{0,200}\)"
_CITATION = re.compile(rf" ?(?:(?<!\d)(?:{_NOTE})|\[\d+\]|[(<]?{_BARE_LINK.pattern}[)>]?)")
_ITEM_MARK = re.compile(r"(?:-|\d+[.)]) ")
_CONNECTIVE = re.compile(
    r"(?:(?:however|also|moreover|meanwhile|in addition|in fact|finally|still|so),|but|and) ", re.I
)
_CLAIMS_NOTHING = re.compile(
    r"""(?:(?:i|we)\ (?:think|believe|feel|hope|guess|love|like|recommend|suggest)
    | in\ (?:my|our)\ (?:opinion|view) | (?:in\ )?this\ (?:post|article|draft|memo|essay|section)
    | let['’]s | let\ (?:us|me) | please | thanks | thank\ you | dear | hello | hi
    | here(?:['’]s|\ is|\ are)
    | (?:see|read|click|imagine|consider|enjoy|subscribe)\ (?!(?:is|was|has|are)\b)\w+ | todo
    | (?:best|kind)\ regards)\b | (?:sources?|references?):""",
    re.IGNORECASE | re.VERBOSE,
)
_EXCLAIMS = re.compile(r"(?:what|how|such an?|wow|oh|hooray|yay)\b.*!\W*", re.IGNORECASE)
_SHORT_WORDS = 5
_FIGURE = re.compile(r"\d")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|\w+")


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """As it is checked: without citations, and with a name in place of its "it" or "she"."""
    span: Span
    links: tuple[str, ...]
    """Those of its sentence, or else those of its paragraph."""


def typed_draft(text: str) -> Document:
    """Plain text or Markdown. It has no address, so only its absolute links lead anywhere."""
    from scrapemind.reading.formats.text import read_markdown

    return read_markdown(text.removeprefix("\ufeff"), "file:///draft.md")


def claims_in(document: Document) -> tuple[str, list[Claim]]:
    """The draft's text, and the claims that stand in it."""
    blocks = [block for block in document.blocks if block.main]
    claims, offset, antecedents = list[Claim](), 0, Antecedents()
    for block in blocks:
        if block.kind in ("heading", "term"):
            antecedents = Antecedents()
        units = list(_units(block, document.language))
        links = list(_links(block))
        for n, ((start, end), sentence) in enumerate(units):
            if not _claims_something(sentence, block):
                continue
            following = (span[0] for span, text in units[n + 1 :] if _WORD.search(text))
            reach = next(following, len(block.text))
            own = [url for at, url in links if start <= at < reach] or [url for _, url in links]
            span = offset + start, offset + end
            claims.append(Claim(antecedents.resolve(sentence), span, tuple(dict.fromkeys(own))))
        offset += len(block.text) + 2
    return "\n\n".join(block.text for block in blocks), claims


def _units(block: Block, tag: str) -> Iterator[tuple[Span, str]]:
    """Its sentences, or a table's rows with the names of their columns."""
    text = block.text
    if block.kind == "table":
        rows = list(lines(text))
        has_header = len(rows) > 1 and text.startswith("| ---", rows[1][0])
        names = cells(text[slice(*rows[0])]) if has_header else []
        for start, end in rows[2 * has_header :]:
            row = cells(text[start:end])
            fields = zip(names + [""] * len(row), row, strict=False)
            yield (start, end), _tidied(prose([pair for pair in fields if pair[1]])) + "."
    elif block.kind in ("paragraph", "item", "record"):
        mark = _ITEM_MARK.match(text) if block.kind == "item" else None
        masked = _CITATION.sub(lambda match: " " * len(match[0]), text)  # "May.[1] It" is two.
        for start, end in sentences(masked, tag, mark.end() if mark else 0):
            yield (start, end), _tidied(text[start:end])


def _tidied(sentence: str) -> str:
    text = " ".join(_CITATION.sub("", sentence).split())
    if opener := _CONNECTIVE.match(text):
        text = text[opener.end() :]
        return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
    return text


def _links(block: Block) -> Iterator[tuple[int, str]]:
    """Each link, after the place in the block's text where it starts."""
    at = seen = 0
    for link in _LINK.finditer(block.linked):
        label = _MARKUP.sub("", link[1])
        before = _MARKUP.sub("", block.linked[seen : link.start()])[-12:]
        found = block.text.find(before + label, at)
        found = found + len(before) if found >= 0 else block.text.find(label, at)
        yield max(found, at), link[2]
        at, seen = found + len(label) if found >= 0 else at, link.end()
    yield from ((link.start(), link[0]) for link in _BARE_LINK.finditer(block.text))


def _claims_something(sentence: str, block: Block) -> bool:
    """Where there is doubt it is checked: a claim that is skipped looks as if it had passed."""
    words, has_figure = len(_WORD.findall(sentence)), bool(_FIGURE.search(sentence))
    ending = sentence.rstrip("\"”’')")[-1:]
    if words < 3 - has_figure or ending in "?？":
        return False
    if _EXCLAIMS.fullmatch(sentence) and words <= _SHORT_WORDS:
        return has_figure
    if _CLAIMS_NOTHING.match(sentence) or ending in ":：":
        return has_figure and bool(subject(sentence))
    is_whole = ending in ".。!" or block.kind == "item"
    return has_figure or is_whole or words > _SHORT_WORDS or bool(subject(sentence))
