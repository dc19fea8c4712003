"""What a question asks to have worked out: a count, or the least or the most of some measure."""

import re
from dataclasses import dataclass
from typing import Literal

from scrapemind.text.languages import language
from scrapemind.text.questions import is_yes_or_no
from scrapemind.text.tokens import is_content, is_negator, meaning, stem, tokenize

Measure = Literal["count", "price", "saving", "date", "amount"]

_PRICE = r"(?:\w+ )??(?:price[sd]?|cost|costing)"
_SAVING = r"(?:\w+ )?(?:savings?|discount|reduction|markdown|price (?:drop|cut))"
_UP = r"(?:highest|largest|biggest|greatest|most)"
_DOWN = r"(?:lowest|smallest|least|fewest)"
_LENGTH = "length long duration time term distance"
_PAY = "salary pay wage earnings"
_SIZE = "size area capacity volume population"
_SUPERLATIVES: tuple[tuple[str, str, Measure, str], ...] = (
    # The words for the least, those for the most, the measure, and what a page may call it.
    (rf"{_DOWN} {_SAVING}", rf"(?:{_UP}|best) {_SAVING}|most discounted", "saving", ""),
    (
        rf"cheapest|least (?:expensive|costly)|most affordable|lowest[ -]{_PRICE}"
        r"|costs? (?:the )?least",
        rf"price?iest|dearest|costliest|most (?:expensive|costly)|highest[ -]{_PRICE}"
        r"|costs? (?:the )?most",
        "price",
        "price cost fee fare",
    ),
    (
        r"oldest|earliest|soonest|(?:is|comes?|came) first",
        r"newest|latest|youngest|most recent(?:ly)?|(?:is|comes?|came) last",
        "date",
        "date year published released founded born",
    ),
    (r"(?:worst|lowest)[ -]rated", r"(?:best|highest|top)[ -]rated", "amount", "rating score"),
    (
        r"(?:worst|lowest)[ -]pa(?:id|ying)|pays? (?:the )?(?:least|worst)",
        r"(?:best|highest)[ -]pa(?:id|ying)|pays? (?:the )?(?:most|best)",
        "amount",
        _PAY,
    ),
    (r"lightest|weighs? (?:the )?least", r"heaviest|weighs? (?:the )?most", "amount", "weight"),
    (r"holds? (?:the )?least", r"holds? (?:the )?most", "amount", "capacity volume"),
    (r"shortest|quickest", r"longest", "amount", _LENGTH),
    (r"slowest", r"fastest", "amount", "speed"),
    (r"dimmest", r"brightest", "amount", "brightness lumens"),
    (r"narrowest", r"widest", "amount", "width"),
    (r"shallowest", r"deepest", "amount", "depth"),
    (r"nearest|closest", r"f[au]rthest", "amount", "distance"),
    (r"lowest", r"highest|tallest", "amount", "height elevation altitude"),
    (r"smallest", r"largest|biggest", "amount", _SIZE),
    (r"fewest|(?<!at )least", r"greatest|(?<!at )most", "amount", ""),
)
_PATTERNS = [
    (re.compile(rf"\b(?:(?P<least>{least})|{most})\b"), measure, meaning(names))
    for least, most, measure, names in _SUPERLATIVES
]
_COUNT = re.compile(r"\b(?:how many|^(?:what(?:'?s| is) )?(?:the )?(?:total )?number of)\b")
_CONDITION = re.compile(
    r"\b(?:if|that|than|without|except|excluding|besides|apart|other|second|third|next|why"
    r"|(?:top|the) (?:\d+|two|three|five|ten) \w+est|(?:under|over|below|above|after|before) \W?\d+"
    r"|between|i)\b"
)
_THIS_PAGE = re.compile(r"\b(?:here|shown|listed|displayed|(?:this|the) (?:page|list|table))\b")
_WHO_LISTS = re.compile(r"\b(?:does|did|do) (?:the )?(?:\w+ ){1,2}(?:list|mention|name|give)\W*$")
_WHICH = re.compile(r"(?:^|[,:] |^(?:in|on|at|for) )(?:which|who)\b(.*)")
_IDLE = re.compile(r"\b(?:set|pair|piece) of | at the (?:sale|current|special) price\b")
_PLURAL = re.compile(r"\b(?!(?:kind|type|sort)s of )\w+[^\Wsu]s\b(?! and | \w+[^\Wsu]s\b)")
_NOUNS_END = re.compile(r"\b(?:are|is|were|was|do|does|did|has|have|in|on|under|for|to|with)\b")
_ASIDE = meaning(
    """here shown show listed list displayed page table section total altogether overall all
    different kind type sort among compared mentioned available offer offered sell sold given
    covered come take number count amount way buy pick choose currently now one contain under
    feed go through"""
)
ANY_ROW = meaning("item thing product option entry row point bullet link model")
"""Nouns that fit the rows of any list."""
ANY_POST = meaning("story article post news event release update")


@dataclass(frozen=True, slots=True)
class Computation:
    measure: Measure
    phrase: str
    """The question's own words for it, such as `cheapest`."""
    wants_least: bool
    words: tuple[str, ...]
    """The stems of the other words that carry meaning. The rows must account for them."""
    nouns: tuple[str, ...]
    """Those that come straight after the phrase: what is counted, or perhaps what is measured."""
    after: str
    """The rest of the question, after the phrase."""
    names: frozenset[str]
    """What a page may call the measure, if the question does not name it."""
    is_about_page: bool
    """It asks only about what this page shows, so that further pages do not matter."""
    which: frozenset[str] | None
    """The "route" of "which route", or nothing for "which is" and "who". None for "how much"."""

    @property
    def measured(self) -> frozenset[str]:
        """The words that may name the measure. `most reviews` has one; `tallest tower` has none."""
        is_open = re.fullmatch(rf"{_UP}|{_DOWN}|longest|shortest|fastest|slowest", self.phrase)
        return self.names.union(self.nouns if is_open else ())


def task_of(question: str) -> Computation | None:
    """None also for a question with a condition, which takes a model to understand."""
    text = _IDLE.sub("", question.casefold().replace("’", "'"))
    found = _operation(text)
    if not found or is_yes_or_no(text) or _CONDITION.search(text):
        return None
    if any(map(is_negator, tokenize(text))):
        return None
    match, measure, names = found
    before, after = text[: match.start()], text[match.end() :]
    qualifier = " ".join(match[0].split()[1:-1]) if match[0].endswith(("price", "cost")) else ""
    after = _WHO_LISTS.sub("", after)
    nouns, which = _NOUNS_END.split(after)[0], _WHICH.search(before)
    if measure == "count":
        plural = _PLURAL.search(nouns)
        if not plural or plural[0] in language("en").units:
            return None
        nouns = nouns[: plural.end()]
    return Computation(
        measure=measure,
        phrase=match[0],
        wants_least=bool(match.groupdict().get("least")),
        words=_stems(f"{before} {qualifier} {after}"),
        nouns=_stems(nouns) or _stems(nouns, aside=frozenset()),
        after=after,
        names=names,
        is_about_page=bool(_THIS_PAGE.search(text)),
        which=words_of(_NOUNS_END.split(which[1])[0]) if which else None,
    )


def _operation(text: str) -> tuple[re.Match[str], Measure, frozenset[str]] | None:
    if match := _COUNT.search(text):
        return match, "count", frozenset()
    for pattern, measure, names in _PATTERNS:
        if matches := list(pattern.finditer(text)):  # "Which of the latest is the oldest?"
            return matches[-1], measure, names
    return None


def _stems(text: str, aside: frozenset[str] = _ASIDE) -> tuple[str, ...]:
    stems = (_spelled(stem(one.value)) for one in tokenize(text) if is_content(one))
    return tuple(one for one in stems if one not in aside)


def words_of(text: str) -> frozenset[str]:
    """A page's words, in the form that a task's are in."""
    return frozenset(map(_spelled, meaning(text)))


def _spelled(word: str) -> str:
    return re.sub(r"(?<=\w{3})our$", "or", word)
