"""Removes personal data from a page before it is stored or embedded."""

import html
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Literal
from urllib.parse import unquote

from scrapemind.page import Block, Page

PersonalData = Literal["email", "account", "card", "phone"]
Kinds = Collection[PersonalData]

# Typesetters keep a number on one line with these, and East Asian pages write it full-width.
_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060", "")
    | {chr(ord(char) + 0xFEE0): char for char in "0123456789@+-"}
)
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
_EMAIL = re.compile(
    r"(?i)(?<![\w.+%'-])[\w.+%'-]{1,64}"
    rf"(?:(?:@| ?[\[(]at[\])] ?)(?:[\w-]{{1,63}}{_DOT}){{1,8}}| at (?:[\w-]{{1,63}} dot ){{1,8}})"
    r"[^\W\d_]{2,24}"
)
_CARD = re.compile(r"(?<![\d.])[2-6]\d{3}(?:\d{9,15}|([ .-])\d{4,6}\1\d{4,5}(?:\1\d{3,4})?)(?!\d)")
_IBAN = re.compile(r"\b[A-Za-z]{2}\d\d(?:[ -]?[A-Z0-9]{4}){2,7}(?:[ -]?[A-Z0-9]{1,3})?\b")
_PHONE = re.compile(
    r"(?<![\w.+-])(?:(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}([ .-])\d{3}\1)\d{4}"  # North America
    r"|00[1-9]\d{0,2}(?:[ -]\d{1,8}){2,5}(?<=\d\d)"  # 00 for +
    r"|\(?0[1-9]\d{0,3}\)?[ /-]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4})(?![\w-]|\.\d)"  # trunk 0
)

# Any other number is known by its label: before it, at the head of its column, or above it.
_LABELS: dict[PersonalData, str] = {
    "account": r"account|acct|a/c|routing|sort code|ssn|konto(?:nummer)?",
    "phone": r"t[eé]l(?:[eé](?:phone|fon(?:o|nummer)?))?|phone|mobile?|cell|whatsapp|fax|call",
}
_DATE_OR_SUM = r"\d{4}-\d\d-\d\d|(?:19|20)\d\d-(?:19|20)\d\d\b|\d{3,}\.\d\d(?![\d.])"
_NUMBER = rf"(?<!\d)(?<!\d[.-])(?!{_DATE_OR_SUM})[+(]{{0,2}}\d(?:[ .()-]{{0,2}}\d){{5,17}}"
_NUMBERS = rf"{_NUMBER}(?:(?: ?[,;/] ?| or ){_NUMBER})*"
_BETWEEN = r"\b\W{0,5}?(?:(?:numbers?|no|nr|is|us|on|at)\b\W{0,5}?){0,3}?"
_LABELLED = {
    kind: re.compile(rf"(?i)(\b(?:{label}){_BETWEEN}){_NUMBERS}") for kind, label in _LABELS.items()
}
_HEADING = {
    kind: re.compile(rf"(?i)(?:\w+ ){{0,2}}(?:{label}){_BETWEEN}(?:\(\w+\))?")
    for kind, label in _LABELS.items()
}
_LONGEST_VALUE = 80
_LINK_TARGET = re.compile(r"(?<=\]\()[^)\s]+")


def redact(page: Page, kinds: Kinds) -> Page:
    """The page with each find replaced by a mark such as `[email removed]`."""
    if not kinds:
        return page
    above = ["", *(block.text for block in page.blocks)]
    return replace(
        page,
        title=redact_text(page.title, kinds),
        reason=page.reason and redact_text(page.reason, kinds),
        blocks=[_redact_block(*pair, kinds) for pair in zip(page.blocks, above, strict=False)],
        canonical="" if is_personal(page.canonical, kinds) else page.canonical,
        alternates={k: url for k, url in page.alternates.items() if not is_personal(url, kinds)},
        links=[link for link in page.links if not is_personal(link, kinds)],
        nofollow=[link for link in page.nofollow if not is_personal(link, kinds)],
        actions=[link for link in page.actions if not is_personal(link, kinds)],
        next_page="" if is_personal(page.next_page, kinds) else page.next_page,
        documents=[link for link in page.documents if not is_personal(link, kinds)],
        feeds=[link for link in page.feeds if not is_personal(link, kinds)],
        media=[
            replace(media, label=redact_text(media.label, kinds))
            for media in page.media
            if not is_personal(media.url, kinds)
        ],
    )


def is_personal(url: str, kinds: Kinds) -> bool:
    """A number in the path does not count: one article id in ten passes for a card's number."""
    path, _, query = url.partition("?")
    return _holds(query, kinds) or ("email" in kinds and _holds(path, ["email"]))


def _holds(markup: str, kinds: Kinds) -> bool:
    return redact_text(plain := unquote(markup), kinds) != plain


def _redact_block(block: Block, above: str, kinds: Kinds) -> Block:
    """Markup can split or encode what it holds, so a block with a find keeps only plain text."""
    text = _by_column(block.text, kinds) if block.kind == "table" else block.text
    text, caption = (
        redact_text(_under(above, text, kinds), kinds),
        redact_text(block.caption, kinds),
    )
    markup = [*_LINK_TARGET.findall(block.linked), html.unescape(block.html)]
    if (text, caption) == (block.text, block.caption) and not any(_holds(m, kinds) for m in markup):
        return replace(block, anchor="" if _holds(block.anchor, kinds) else block.anchor)
    return replace(block, text=text, caption=caption, linked="", html="", anchor="")


def _by_column(table: str, kinds: Kinds) -> str:
    header, *rows = (re.split(r"(?<!\\)\|", line) for line in table.split("\n"))
    for row in rows:
        for at, label in enumerate(header[: len(row)]):
            row[at] = _under(label, row[at], kinds)
    return "\n".join(map("|".join, [header, *rows]))


def _under(label: str, text: str, kinds: Kinds) -> str:
    """The text without its numbers, if the `label` over it says no more than what they are."""
    for kind, heading in _HEADING.items():
        if kind in kinds and len(text) <= _LONGEST_VALUE and heading.fullmatch(label.strip()):
            cleaned, finds = re.subn(_NUMBERS, f"[{kind} removed]", text.translate(_PLAIN))
            return cleaned if finds else text
    return text


def redact_text(text: str, kinds: Kinds) -> str:
    cleaned = plain = text.translate(_PLAIN)
    if "email" in kinds:
        cleaned = _EMAIL.sub("[email removed]", cleaned)
    if "account" in kinds:
        cleaned = _IBAN.sub(_without_iban, cleaned)
    if "card" in kinds:
        cleaned = _CARD.sub(_without_card, cleaned)
    if "phone" in kinds:
        cleaned = _without_international(cleaned)
    for kind, labelled in _LABELLED.items():
        if kind in kinds:
            cleaned = labelled.sub(rf"\1[{kind} removed]", cleaned)
    if "phone" in kinds:
        cleaned = _PHONE.sub("[phone removed]", cleaned)
    return text if cleaned == plain else cleaned


def _without_iban(match: re.Match[str]) -> str:
    """The match may have run on into a word in capitals, such as `BIC`."""
    for end in range(len(match[0]), 14, -1):
        iban = re.sub("[ -]", "", match[0][:end])
        if int("".join(str(int(c, 36)) for c in iban[4:] + iban[:4])) % 97 == 1:
            return "[account removed]" + match[0][len(match[0][:end].rstrip(" -")) :]
    return match[0]


def _without_card(match: re.Match[str]) -> str:
    digits = [int(c) for c in reversed(match[0]) if c.isdecimal()]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return "[card removed]" if len(digits) >= 13 and luhn % 10 == 0 else match[0]


def _without_international(text: str) -> str:
    if "+" not in text:
        return text
    from phonenumbers import Leniency, PhoneNumberMatcher

    pieces, at = [], 0
    for found in PhoneNumberMatcher(text, None, Leniency.POSSIBLE):
        pieces += [text[at : found.start], "[phone removed]"]
        at = found.end
    return "".join([*pieces, text[at:]])
