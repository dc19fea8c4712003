"""Mark the text in which someone other than the page speaks, or the page speaks of the past.

The page's own statement wins over such text, so a line is marked only on good evidence.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scrapemind.page import Block, Voice
from scrapemind.reading.html.content.linked_data import Thing, said
from scrapemind.reading.html.parse.layout import Box, Layout, LayoutLine, names, words_in

_BY_TYPE: dict[str, Voice] = {
    "Review": "review",
    "UserReview": "review",
    "Comment": "comment",
    "UserComments": "comment",
    "DiscussionForumPosting": "comment",
}
# Whole names of classes and ids, as words. `has-comments` and `review-summary` are not among them.
_PART = r"(?: (?:item|card|body|text|content|list|thread|entry|quote|box|slide|block))*"
_BY_NAME: dict[Voice, re.Pattern[str]] = {
    "comment": re.compile(
        rf"(?:(?:user|reader|blog|post|wpd|js) )?(?:comment|commentlist|commtext){_PART}|"
        rf"comments(?: (?:area|list|section))?|(?:forum|topic) post{_PART}|postbody|post message|"
        r"message (?:user content|post)|bbp reply content|(?:answer|post)cell"
    ),
    "review": re.compile(
        rf"(?:\w+ )?testimonials?{_PART}|"
        rf"(?:(?:customer|user|product|jdgm|spr|yotpo) )?review{_PART}|"
        r"(?:(?:customer|user) )?reviews (?:list|item)|jdgm rev"
    ),
    "changelog": re.compile(r"(?:changelog|release notes?)(?: (?:entry|item|list))?"),
}
_TELLING_WORDS = names(
    """comment comments commentlist commtext post postbody message reply answercell postcell
    testimonial testimonials review reviews rev changelog release"""
)
_COUNT = r"(?: ?\(?\d[\d,.]*\)?)?"
_BY_HEADING: dict[Voice, re.Pattern[str]] = {
    "comment": re.compile(
        r"(?:\d[\d,]*|one) (?:comments?|kommentare?|commentaires?|comentarios?|replies)|"
        r"(?:\d+|one) (?:thoughts?|responses?|comments?|repl(?:y|ies)) (?:on|to) [\"'].*|"
        rf"(?:readers?'?|users?'?|visitors?'?) comments{_COUNT}|comments ?\(\d+\)"
    ),
    "review": re.compile(
        rf"(?:(?:customer|client|guest|user|student|patient)s?'? (?:reviews|testimonials)|"
        rf"testimonials|kundenbewertungen|avis (?:des )?clients){_COUNT}|reviews ?\(\d+\)|"
        r"what (?:(?:our|my|the) \w+|people|others|customers|clients|users) "
        r"(?:say|are saying|have to say|said)(?: about .*)?"
    ),
    "example": re.compile(
        r"(?:sample|example|dummy) (?:data|output|response|invoice|record|payload|bill)s?|"
        r"(?:an? )?(?:hypothetical|fictional|fictitious|illustrative|worked) "
        r"(?:example|scenario|case)s?(?: \d+)?(?::.*)?"
    ),
    "changelog": re.compile(
        r"(?:[\d.]+ |appendix \w\W+|(?:chapter )?\w+[.:] )?"
        r"(?:change ?log|release (?:notes|history)|"
        r"(?:version|revision|change|document) history|upgrading checklist|history of changes)|"
        r"(?:changes|what's new) in (?:version |release |v)?\d+\.\d.*"
    ),
}
_RELEASE = re.compile(
    r"\[?(?:version |release |v)?\d+\.\d+[\w.]*\]?\W+.{0,20}\b(?:19|20)\d\d\b.{0,8}"
)
_HYPOTHETICAL = re.compile(
    r"(?:(?:for (?:example|instance)|example)[,:] )(?:suppose|imagine|say|let's say|assume) |"
    r"(?:suppose|let's (?:say|suppose|assume)) (?:that |you |an? |your )|hypothetically, ",
    re.IGNORECASE,
)
_SIGNED_QUOTE = re.compile(r'".{30,}"\s*[-–—] ?[A-Z][^"]{1,60}', re.DOTALL)
_FIRST_PERSON = re.compile(r"\b(?:I|my|we|our|us)\b")
_PRAISE = re.compile(r"recommend|thank|great|excellent|amazing|best|love|fantastic|!", re.I)
_AGGREGATE = re.compile(
    r"based on \d|\d ?(?:star )?(?:reviews|ratings)\b|average|overall rating", re.I
)
_ASKS_FOR_A_COMMENT = frozenset(("respond", "form", "policy", "guidelines", "rules"))
_TEXT_FIELDS = ("reviewBody", "text", "description")
_FORUM = re.compile(
    r"forum|\bthreads?\b|showthread|(?:view|show)topic|/boards/|/t/|/r/\w+/comments/", re.I
)
_POST = re.compile(
    r"\b(?:post|topic|msg|message|reply) ?(?:body|content|message|text)\b|^\w+-comment "
)
_SUBTITLE_CHARS = 200
_MANY_RELEASES = 20
"""A page with so many is a changelog throughout."""
_FEWEST_RELEASES = 3
_OPENING_CHARS = 60


def mark_voices(layout: Layout, things: list[Thing], address: str) -> None:
    lines = [line for line in layout.lines if line.kind != "gone"]
    _by_headings(layout)
    if _FORUM.search(address):
        _mark_posts(layout)
    _by_markup(layout, sum(len(line.text) for line in lines if line.main))
    _by_linked_data(lines, things)
    for line in lines:
        if line.kind == "paragraph" and not line.voice:
            line.voice = _by_shape(line.text)
        elif line.voice == "review" and len(line.text) < 100 and _AGGREGATE.search(line.text):
            line.voice = ""  # The site's own sum of its reviews.


def with_changelogs(blocks: Iterable[Block]) -> Iterator[Block]:
    """For a file, which has only its headings to tell by."""
    level = 0  # That of the changelog's heading, while in one.
    for block in blocks:
        if block.kind == "heading" and (not level or block.level <= level):
            level = block.level if _BY_HEADING["changelog"].fullmatch(block.text.lower()) else 0
            yield block
        else:
            yield replace(block, voice="changelog") if level else block


def _mark_posts(layout: Layout) -> None:
    """Outside a forum, the same names belong to an article's own text."""
    for box in layout.boxes:
        if _POST.search(f"{box.tag} {' '.join(box.words)}") and not box.node.css_matches("h1"):
            for line in layout.inside(box):
                line.voice = "comment"


def _section_end(layout: Layout, heading: int) -> int:
    """Where the smallest box ends that holds the heading and more than a subtitle."""
    for box in layout.boxes:
        if box.start <= heading < box.end:
            under = layout.lines[heading + 1 : min(box.end, heading + 50)]
            if sum(len(line.text) for line in under if line.kind != "gone") > _SUBTITLE_CHARS:
                return box.end
    return len(layout.lines)


def _by_headings(layout: Layout) -> None:
    """A heading speaks for what stands under it, on its own side of the main content's edge."""
    lines = layout.lines
    releases = [ln for ln in lines if ln.kind == "heading" and _RELEASE.fullmatch(ln.text.lower())]
    voice: Voice = ""
    level, end, is_main, has_text = 0, 0, True, False
    for at, line in enumerate(lines):
        if line.kind == "gone":
            continue
        is_heading = line.kind == "heading"
        if at >= end or (is_heading and line.level <= level) or (has_text and line.main != is_main):
            voice = ""
        if voice == "example" and has_text and (is_heading or line.tag == "p"):
            voice = ""  # Prose after the sample is the page speaking again.
        if voice:
            line.voice = voice
            is_main, has_text = line.main, has_text or not (is_heading or line.text.endswith(":"))
        elif is_heading:
            voice = _named(_BY_HEADING, line.text.lower().rstrip(":.!…?"))
            if len(releases) >= _FEWEST_RELEASES and _RELEASE.fullmatch(line.text.lower()):
                voice = line.voice = "changelog"
            level, has_text = line.level, False
            end = (
                _section_end(layout, at) if voice and len(releases) < _MANY_RELEASES else len(lines)
            )


def _named(patterns: dict[Voice, re.Pattern[str]], name: str) -> Voice:
    return next((voice for voice, pattern in patterns.items() if pattern.fullmatch(name)), "")


def _by_markup(layout: Layout, main_chars: int) -> None:
    for box in reversed(layout.boxes):
        if (box.tag == "form" and "comment" in box.words) or box.words[:1] == ("respond",):
            voice: Voice = ""
        elif not (voice := _of_box(box)) or not _ASKS_FOR_A_COMMENT.isdisjoint(box.words):
            continue
        lines = layout.inside(box)
        # A critic's review, or a column filed under "comment", is the page itself.
        is_the_page = any(line.tag == "h1" for line in lines) or (
            voice == "review" and sum(len(ln.text) for ln in lines if ln.main) > 0.8 * main_chars
        )
        for line in () if is_the_page else lines:
            line.voice = voice


def _of_box(box: Box) -> Voice:
    attributes = box.attributes
    if box.tag in ("body", "main", "pre"):
        return ""
    kind = attributes.get("itemtype") or attributes.get("typeof")
    if kind and (voice := _BY_TYPE.get(re.split("[/:]", kind)[-1])):
        return voice
    if (part := attributes.get("itemprop")) in ("review", "reviewBody", "comment"):
        return "comment" if part == "comment" else "review"
    if _TELLING_WORDS.isdisjoint(box.words):
        return ""
    # An id such as `comments` or `review` may be no more than the anchor of a manual's section.
    given = box.classes.split() + re.findall(r"^comment-\d+$", attributes.get("id") or "")
    return next(filter(None, (_named(_BY_NAME, " ".join(words_in(name))) for name in given)), "")


def _by_linked_data(lines: list[LayoutLine], things: list[Thing]) -> None:
    quoted = dict(_quoted(things))
    for line in lines if quoted else ():
        opening = line.text.lstrip('"')[:_OPENING_CHARS]
        line.voice = quoted.get(opening, line.voice)


def _quoted(things: list[Thing]) -> Iterator[tuple[str, Voice]]:
    """How each review and comment that the JSON-LD hangs on the page's subject begins."""
    fields: dict[str, Voice] = {"review": "review", "reviews": "review", "comment": "comment"}
    for thing in things:
        parts = [(thing.get(key), voice) for key, voice in fields.items()]
        if thing.get("@type") == "DiscussionForumPosting":
            parts.append((thing, "comment"))
        for value, voice in parts:
            for part in value if isinstance(value, list) else [value]:
                texts = map(part.get, _TEXT_FIELDS) if isinstance(part, dict) else ()
                yield from ((text[:_OPENING_CHARS], voice) for text in map(said, texts) if text)


def _by_shape(text: str) -> Voice:
    if text[0] == '"' and _SIGNED_QUOTE.fullmatch(text):
        return "review" if _FIRST_PERSON.search(text) and _PRAISE.search(text) else ""
    return "example" if _HYPOTHETICAL.match(text) else ""
