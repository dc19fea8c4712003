"""Removes personal data from a page before it is stored or embedded."""

import html
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Literal
from urllib.parse import unquote

from scrapemind.page import Block, Page

PersonalData = Literal["email", "account", "card", "phone"]

_EMAIL = re.compile(
    r"(?<![\w.+%'-])[\w.+%'-]{1,64}(?:@| ?[\[(]at[\])] ?)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}"
)
_CARD = re.compile(r"(?<![\d.])[2-6]\d{3}(?:\d{9,15}|([ -])\d{4,6}\1\d{4,5}(?:\1\d{3,4})?)(?!\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_NUMBER = r"\b[^\w\n]{0,5}(?:(?:number|no|nr|is|us|on|at)\b[^\w\n+(]{0,5}){0,3}?)"
_NAMED_ACCOUNT = re.compile(
    rf"(?i)(\b(?:account|acct|a/c|routing|sort code|ssn|konto){_NUMBER}\d(?:[ -]?\d){{5,17}}"
)
_NAMED_PHONE = re.compile(
    rf"(?i)(\b(?:t[eé]l(?:[eé](?:phone|fono?))?|phone|mobile|fax|call){_NUMBER}"
    r"(?!\d{4}-\d\d-\d\d)[+(]{0,2}\d(?:[ .()-]{0,2}\d){6,14}"
)
_PHONE = re.compile(
    r"(?<![\w.+-])(?:(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}([.-])\d{3}\1)\d{4}"  # North America
    r"|\(?0[1-9]\d{0,3}\)?[ /-]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4})(?![\w-]|\.\d)"  # trunk 0
)
_LINK_TARGET = re.compile(r"(?<=\]\()[^)\s]+")


def redact(page: Page, kinds: Collection[PersonalData]) -> Page:
    """The page with each find replaced by a mark such as `[email removed]`."""
    if not kinds:
        return page
    clean = partial(redact_text, kinds=kinds)
    return replace(
        page,
        title=clean(page.title),
        reason=page.reason and clean(page.reason),
        blocks=[_redact_block(block, clean) for block in page.blocks],
        links=[link for link in page.links if _is_clean(link, clean)],
        nofollow=[link for link in page.nofollow if _is_clean(link, clean)],
        media=[replace(m, label=clean(m.label)) for m in page.media if _is_clean(m.url, clean)],
    )


def _is_clean(url: str, clean: Callable[[str], str]) -> bool:
    return clean(plain := unquote(url)) == plain


def _redact_block(block: Block, clean: Callable[[str], str]) -> Block:
    """Markup can split or encode what it holds, so a block with a find keeps only plain text."""
    text, caption = clean(block.text), clean(block.caption)
    markup = [*_LINK_TARGET.findall(block.linked), html.unescape(block.html)]
    anchor = block.anchor if _is_clean(block.anchor, clean) else ""
    if (text, caption) == (block.text, block.caption) and all(_is_clean(m, clean) for m in markup):
        return replace(block, anchor=anchor)
    return replace(block, text=text, caption=caption, linked="", html="", anchor="")


def redact_text(text: str, kinds: Collection[PersonalData]) -> str:
    if "email" in kinds:
        text = _EMAIL.sub("[email removed]", text)
    if "account" in kinds:
        text = _IBAN.sub(_without_iban, text)
        text = _NAMED_ACCOUNT.sub(r"\1[account removed]", text)
    if "card" in kinds:
        text = _CARD.sub(_without_card, text)
    if "phone" in kinds:
        text = _PHONE.sub("[phone removed]", _without_international(text))
        text = _NAMED_PHONE.sub(r"\1[phone removed]", text)
    return text


def _without_iban(match: re.Match[str]) -> str:
    """The match may have run on into a word in capitals, such as `BIC`."""
    for end in range(len(match[0]), 14, -1):
        iban = match[0][:end].replace(" ", "")
        if int("".join(str(int(c, 36)) for c in iban[4:] + iban[:4])) % 97 == 1:
            return "[account removed]" + match[0][len(match[0][:end].rstrip()) :]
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
