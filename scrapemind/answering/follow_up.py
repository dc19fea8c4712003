"""Make a follow-up question stand alone, with words from earlier questions and never answers.

Grammar alone cannot tell what "and for children?" replaces, so the page chooses among readings.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scrapemind.text.languages import language
from scrapemind.text.tokens import meaning

MOST_READINGS = 4
_RANK_PENALTY = 1.5  # In log-odds: how much better the page must support each less likely reading.

_PREPOSITIONS = (
    "for in on at with without to from of by per near after before during under over via".split()  # noqa: SIM905
)
_PREPOSITION = "|".join(_PREPOSITIONS)
_ASKS = (
    r"wh(?:at|ich|o|om|ose|en|ere|y)s?|how|is|are|was|were|do|does|did|can|could|will|would|should"
    r"|has|have|must"
)
_OPENER = re.compile(r"(?:(?:ok(?:ay)?|and|but|so|also|then|now),? )*", re.IGNORECASE)
_FRAGMENT = re.compile(
    rf"""(?P<cue>(?:what|how)\ about\ |(?:the\ )?same\ (?:question\ )?)?
    (?:(?P<preposition>{_PREPOSITION})\ )? (?P<article>(?:the|an?)\ )?
    (?P<words>.+?) (?P<one>\ ones?)? (?:,?\ (?:then|instead|too))? [?.!\ ]*""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUN = re.compile(
    r"\b(?:(?P<owns>its|their|his)|it|they|them|he|she|him|(?:that|this) one)\b(?!['’])"
    r"|\b(?:that|this|those|these)(?=\W*$)"
    r"|(?:(?<=\bdo )|(?<=\bdoes )|(?<=\bwill )|(?<=\bdid ))(?:that|this|those|these)"
    r"(?= (?:cost|include|cover|mean|take|do|apply|come|work)\b)"
    r"|(?<=\bis )(?:that|this)(?= (?:per|for|with|in|an?|the|\w+\W*$))",
    re.IGNORECASE,
)
_PLURAL = ("they", "them", "their")
_PERSONAL = ("he", "she", "him", "his")
_EMPTY_IT = re.compile(
    r"""(?<=\bis\ )it\ (?:\w+\ ){1,2}(?:for\ \w+\ )?(?:to|that|if|whether)\b
    | it\ (?:takes?|costs?)\ (?:\w+\ )?to\b | it\ (?:matter|say|mention)""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[$€£]?\w(?:[\w'’.+#/-]*[\w+#])?")
_VERBS = meaning(
    """cost include take last mean weigh open close start end run own bring allow need return leave
    arrive use work make buy pay cancel come go offer support accept found locate born happen"""
)
_MEASURE = re.compile(r"\bhow $", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(?:the|an?|my|your) $", re.IGNORECASE)
_NAME = re.compile(r"[A-Z]\w|.*\w[_.]\w")
_TIME = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)(?:day|end)s?", re.IGNORECASE)
_PEOPLE = meaning("adult child children kid student senior infant baby teenager pensioner member")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A run of words in an earlier question, which a follow-up may replace or point back at."""

    text: str
    start: int
    article: str
    preposition: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def resolve(question: str, earlier: Sequence[str], support: Callable[[str], float]) -> str:
    """The reading that the page supports best. `support` gives log-odds, and is seldom needed."""
    found = readings(question, earlier)
    if len(found) == 1:
        return found[0]
    return max(found, key=lambda one: support(one) - _RANK_PENALTY * found.index(one))


def readings(question: str, earlier: Sequence[str]) -> list[str]:
    """What it may mean, likeliest first. A complete question has one reading: itself."""
    before = topic = ""
    for turn in earlier:
        before = _readings(turn, before, topic)[0]
        if not _pronoun(turn):
            topic = before
    return _readings(question, before, topic)


def _readings(question: str, before: str, topic: str) -> list[str]:
    """A fragment completes the question `before`. A pronoun points at the last that had none."""
    opener = _OPENER.match(question)
    rest = question[opener.end() :] if opener else question
    fragment = _FRAGMENT.fullmatch(rest)
    if not before or not fragment:
        return [question]
    words = fragment["words"]
    is_cued = rest != question or fragment["cue"] or fragment["preposition"]
    is_clause = re.search(rf"\b(?:{_ASKS})\b", words, re.IGNORECASE) or _PRONOUN.search(words)
    is_echo = " " not in words and _sort(words) in {_sort(one.text) for one in _phrases(before)} - {
        ""
    }
    if not is_clause and (is_cued or is_echo):
        found = _completed(fragment, before)
    else:
        found = list(_with_antecedent(rest, topic))
    return list(dict.fromkeys(found))[:MOST_READINGS] or [question]


def _completed(fragment: re.Match[str], before: str) -> list[str]:
    """The earlier question with the fragment in place of one of its phrases, or added to it."""
    words, preposition = fragment["words"], (fragment["preposition"] or "").lower()
    scored = []
    for phrase in _phrases(before):
        for slot in dict.fromkeys([phrase, *_halves(phrase)]):
            score = _likeness(words, preposition, slot)
            score += 0.3 * (len(slot.text.split()) == len(words.split())) + 0.1 * (slot == phrase)
            score += 5 * bool(fragment["one"] and slot.end < phrase.end)
            score += 0.7 * (bool(fragment["article"]) == bool(slot.article))
            scored.append((score, _replaced(before, slot, words)))
    stem = before.rstrip("?.! ")
    added = f"{stem} {preposition or 'for'} {fragment['article'] or ''}{words}{before[len(stem) :]}"
    scored.append((1.5 if preposition else -0.5, added))
    best = max(score for score, _ in scored)
    return [text for score, text in sorted(scored, key=lambda one: -one[0]) if score > best - 3]


def _replaced(question: str, slot: Phrase, words: str) -> str:
    article = "an " if words[0].lower() in "aeio" else "a "
    return re.sub(r"\ban? $", article, question[: slot.start]) + words + question[slot.end :]


def _likeness(words: str, preposition: str, slot: Phrase) -> float:
    """How well new words would stand in for a phrase."""
    sorts = _sort(words), _sort(slot.text)
    score = 3.0 * bool(meaning(words) & meaning(slot.text))
    if any(sorts):
        score += 3 if sorts[0] == sorts[1] else -1
    if preposition and slot.preposition:
        is_loose = preposition == "for" and sorts[0] and sorts[0] == sorts[1]  # "same for Mexico"
        score += 3 if preposition == slot.preposition else 2 if is_loose else -2
    return score


def _sort(words: str) -> str:
    """Words of one sort stand in for each other."""
    if re.match(r"[$€£]?\d", words):
        return "number"
    if _TIME.fullmatch(words):
        return "day"
    if meaning(words) and meaning(words) <= _PEOPLE:
        return "people"
    return "name" if _NAME.match(words) else ""


def _pronoun(question: str) -> re.Match[str] | None:
    """The first that points outside the question."""
    pronouns = (
        one for one in _PRONOUN.finditer(question) if not _EMPTY_IT.match(question, one.start())
    )
    if not (pronoun := next(pronouns, None)):
        return None
    own = [one for one in _phrases(question) if one.end < pronoun.start()]
    is_in_clause = re.search(r"\b(?:when|if|because|unless) $", question[: pronoun.start()])
    is_plural = pronoun[0].lower() in _PLURAL
    has_subject = any(
        one.article or _sort(one.text) == "name" or is_in_clause or (is_plural and _are_many(one))
        for one in own
    )
    return None if has_subject else pronoun


def _are_many(phrase: Phrase) -> bool:
    return phrase.text.endswith(("s", "children", "people"))


def _with_antecedent(question: str, before: str) -> Iterator[str]:
    if not (pronoun := _pronoun(question)):
        return
    phrases = [one for one in _phrases(before) if _sort(one.text) not in ("number", "day")]
    if pronoun[0].lower() in _PERSONAL and not before.lower().startswith("who"):
        phrases = [one for one in phrases if _sort(one.text) == "name" and not one.preposition]
    if (
        pronoun[0].lower() in _PLURAL
    ):  # With no plural before it, "they" are those who run the site.
        phrases = [one for one in phrases if _are_many(one)]
        if phrases and all(one.preposition for one in phrases):
            yield question
    for phrase in sorted(phrases, key=lambda one: _sort(one.text) != "name"):
        named = "the " * bool(phrase.article) + phrase.text + "'s" * bool(pronoun["owns"])
        yield question[: pronoun.start()] + named + question[pronoun.end() :]


def _phrases(question: str) -> list[Phrase]:
    """The runs of words between its grammar and its verbs."""
    spans: list[tuple[int, int]] = []
    for word in _WORD.finditer(question):
        head, lower = question[: word.start()], word[0].lower()
        adjoins = bool(spans) and question[spans[-1][1] : word.start()] == " "
        is_last = not _WORD.search(question, word.end())
        in_noun = _ARTICLE.search(head) or (adjoins and not is_last and head.count(" do") == 0)
        is_verb = meaning(word[0]) <= _VERBS and word[0] == lower and not in_noun
        is_grammar = lower in language("en").stop_words or lower in _PREPOSITIONS
        if not (is_grammar or is_verb or _MEASURE.search(head) or not meaning(lower)):
            spans.append((spans.pop()[0] if adjoins else word.start(), word.end()))
    return [_phrase(question, *span) for span in spans]


def _phrase(question: str, start: int, end: int) -> Phrase:
    article = _ARTICLE.search(question[:start])
    previous = question[: article.start() if article else start].lower().split()[-1:]
    preposition = previous[0] if previous and previous[0] in _PREPOSITIONS else ""
    return Phrase(question[start:end], start, article[0] if article else "", preposition)


def _halves(phrase: Phrase) -> Iterator[Phrase]:
    """`Pro` and `plan` of `Pro plan`. A name is not taken apart."""
    modifier, _, head = phrase.text.rpartition(" ")
    if modifier and not (_NAME.match(modifier) and _NAME.match(head)):
        yield Phrase(modifier, phrase.start, phrase.article, phrase.preposition)
        yield Phrase(head, phrase.end - len(head), phrase.article, phrase.preposition)
