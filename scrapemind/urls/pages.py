"""A page as it may be kept and shown: with no secret in any of its addresses."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import escape, unescape
from urllib.parse import unquote

from scrapemind.page import Anchor, Block, Page
from scrapemind.urls.secrets import secrets_in, text_without_secrets, without_secrets

_LINK_TARGET = re.compile(r"(?<=\]\()[^\s()]+|(?<=\]\(<)[^<>]+")
_ATTRIBUTE = re.compile(r'(?<==")[^"]*=[^"]*(?=")')
_SHORTEST_ECHO = 8  # A shorter secret could as well be a word or a number of the page.


def page_without_secrets(page: Page) -> Page:
    """Its words stay as they are, except where they repeat a secret of its own address."""
    written = secrets_in(page.url) + secrets_in(page.final_url)
    forms = {form for secret in written for form in (secret, unquote(secret))}
    own = sorted((form for form in forms if len(form) >= _SHORTEST_ECHO), key=len, reverse=True)

    def masked(text: str) -> str:
        for secret in own:
            text = text.replace(secret, "***")
        return text

    def address(url: str) -> str:
        return masked(without_secrets(url))

    def addresses(links: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(address, links)))

    def cleaned(block: Block) -> Block:
        if "\t" in block.anchor and (source := Anchor.parse(block.anchor).url):
            block = block.at(address(source))
        if not (own or "=" in block.linked or "=" in block.html):
            return block
        return replace(
            block,
            text=masked(block.text),
            caption=masked(block.caption),
            linked=masked(_LINK_TARGET.sub(lambda link: without_secrets(link[0]), block.linked)),
            html=masked(_ATTRIBUTE.sub(_attribute, block.html)),
        )

    return replace(
        page,
        url=without_secrets(page.url),
        final_url=address(page.final_url),
        canonical=address(page.canonical),
        alternates={language: address(url) for language, url in page.alternates.items()},
        links=addresses(page.links),
        nofollow=addresses(page.nofollow),
        actions=addresses(page.actions),
        next_page=address(page.next_page),
        documents=addresses(page.documents),
        drawn_from={address(url): version for url, version in page.drawn_from.items()},
        feeds=addresses(page.feeds),
        media=[replace(media, url=address(media.url)) for media in page.media],
        title=masked(text_without_secrets(page.title)),
        reason=page.reason and masked(text_without_secrets(page.reason)),
        blocks=[cleaned(block) for block in page.blocks],
    )


def _attribute(value: re.Match[str]) -> str:
    url = unescape(value[0])
    return escape(without_secrets(url)) if secrets_in(url) else value[0]
