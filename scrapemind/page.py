"""What reading a URL gives: a `Page`, whose content is a flat run of `Block`s."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple

BlockKind = Literal["heading", "paragraph", "item", "term", "record", "table", "code", "gap"]
Voice = Literal["", "review", "comment", "example", "changelog"]
PageStatus = Literal["ok", "partial", "unreadable"]
Access = Literal["public", "private", "credentials", "file"]
Problem = Literal[
    "refused",  # by our own guard
    "network",
    "timeout",
    "http",
    "limit",
    "unsupported",
    "cut_short",
    "wall",  # a bot check, a sign-in form or a paywall
    "soft_404",
    "empty",
    "needs_browser",
    "needs_extra",
    "gaps",  # All that was left unread stands in the blocks, as those of the kind `gap`.
]


class Anchor(NamedTuple):
    """Where a block stands. As text it is its fields between tabs, which no id or URL holds."""

    fragment: str = ""
    """An element's id, `page=3` or `t=75`."""
    label: str = ""
    """The number printed on a PDF's page, if that is not its position in the file."""
    url: str = ""
    """The next page or the embedded file that the block is from, if not from the page itself."""

    @classmethod
    def parse(cls, text: str) -> "Anchor":
        return cls(*text.split("\t", 2))

    def __str__(self) -> str:
        return "\t".join(self).rstrip("\t")


@dataclass(slots=True)
class Block:
    """One heading, paragraph, list item, table or piece of code, in reading order.

    `text` is what gets searched and quoted, so it has no link targets, emphasis or escapes.
    It keeps the marks that carry meaning (`~~£90~~`, `10^6`), and by kind:

    heading    the words alone, on one line; `level` is 1 to 6, with no level skipped
    paragraph  may hold line breaks
    item       starts with `- ` or its real number, `4. `; `level` is its depth, from 1
    term       a `dt`, `summary` or the like, which names the blocks after it; `level` is its
               depth among terms, from 1
    record     one card of a grid, on one line, its fields joined by ` · `
    table      a line a row, `| a | b |`, merged cells spread; a header, if there is one, is
               the first line and `| --- | --- |` the second
    code       verbatim, between fences; the first names the language
    gap        says what stands here and was not read: `[Not read: a picture on page 12]`
    """

    kind: BlockKind
    text: str
    linked: str = ""
    """`text` with Markdown links, code spans and emphasis; empty if it would be the same."""
    level: int = 0
    within: int = 0
    """How many terms this block stands under: 0 outside any definition or folded section."""
    anchor: str = ""
    """An `Anchor` as text. Most are only the URL fragment that leads here."""
    main: bool = True
    """False for text around the main content. It is searched, ranked lower, and not shown."""
    caption: str = ""
    """A table's caption."""
    html: str = ""
    """A table's own HTML, for export."""
    voice: Voice = ""
    """Who speaks, if it is not the page itself."""

    @property
    def fragment(self) -> str:
        return self.anchor.partition("\t")[0]

    def at(self, url: str) -> "Block":
        """The same block, as part of another page than that at `url`, where it stands."""
        return replace(self, anchor=str(Anchor.parse(self.anchor)._replace(url=url)))

    @property
    def markdown(self) -> str:
        text = self.linked or self.text
        if self.kind == "heading":
            return f"{'#' * self.level} {text}"
        if self.kind == "item":
            return "    " * (self.level - 1) + text
        return f"{self.caption}\n\n{text}" if self.caption else text


@dataclass(frozen=True, slots=True)
class Media:
    """An image, a recording or a caption track that a page embeds."""

    kind: Literal["image", "audio", "video", "captions"]
    url: str
    label: str = ""


@dataclass(slots=True, kw_only=True)
class Document:
    """The content of a page and what it says about itself. Every URL is absolute."""

    title: str = ""
    language: str = ""
    """A lower-case primary tag such as `en`; empty if unknown."""
    canonical: str = ""
    alternates: dict[str, str] = field(default_factory=dict)
    """The page in other languages, by hreflang."""
    published: str = ""
    updated: str = ""
    """Like `published`, an ISO 8601 date, or empty."""
    blocks: list[Block] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Every http(s) link on the page, navigation included, once each and without fragments."""
    nofollow: list[str] = field(default_factory=list)
    """Those of `links` that are only ever marked `rel=nofollow`."""
    actions: list[str] = field(default_factory=list)
    """Those of `links` that are only ever marked up as buttons, as with `data-method`."""
    feeds: list[str] = field(default_factory=list)
    media: list[Media] = field(default_factory=list)
    next_page: str = ""
    """Where its text goes on, if it is split over several pages."""
    documents: list[str] = field(default_factory=list)
    """The PDFs and Office files that it embeds."""
    robots: list[str] = field(default_factory=list)
    """Lower-case directives that apply to us, such as `noindex`, from meta tags and headers."""

    @property
    def markdown(self) -> str:
        """The main content."""
        pieces, after_item = [], False
        for block in self.blocks:
            if block.main:
                is_item = block.kind == "item"
                pieces += ["\n" if is_item and after_item else "\n\n", block.markdown]
                after_item = is_item
        return "".join(pieces[1:])

    @property
    def content_hash(self) -> str:
        """SHA-256 of all that an answer can draw on. Markup and link targets do not count."""
        parts = (
            f"{b.kind}{b.level}{b.within}{b.fragment}\0{b.caption}{b.text}" for b in self.blocks
        )
        return hashlib.sha256("\0".join([self.title, *parts]).encode()).hexdigest()


@dataclass(slots=True, kw_only=True)
class Page(Document):
    """A URL as it was read at one moment. An `unreadable` page has no blocks."""

    url: str
    """As it was asked for, without a password or a fragment."""
    final_url: str
    """Where the redirects ended."""
    status: PageStatus
    """`partial` if some of it is missing, and `unreadable` if what arrived was not the page."""
    problem: Problem | None = None
    """Why it is not `ok`, for programs."""
    reason: str | None = None
    """What arrived and what to try; for an `ok` page, a caution such as that it was read by OCR."""
    fetched_at: datetime
    """When it was read, or last found unchanged."""
    access: Access = "public"
    """Only `public` pages are sent to a remote model that the user did not name."""
    http_status: int | None = None
    content_type: str = ""
    size: int = 0
    """Bytes, after decompression."""
    etag: str = ""
    last_modified: str = ""
    retry_after: float | None = None
    """Seconds that the server asked us to wait, with a 429 or 503."""
    rendered: bool = False
    """It was seen in a browser."""
    render_changed: bool = False
    """The browser showed other text than the HTML alone holds."""
    render_skipped: bool = False
    """Its scripts or style sheets may change its text, and the browser was not tried."""
    static: bool = False
    """It is HTML that no script or style sheet changes, so it needs no browser."""
    drawn_from: dict[str, str] = field(default_factory=dict)
    """The version of each file that the browser drew it from; empty if it also fetched data."""
    render_seconds: float = 0
    """The time that the browser spent on it."""
    render_aborted: bool = False
    """The browser ran out of time, and the page was taken as it stood."""
