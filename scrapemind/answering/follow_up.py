"""Make a follow-up question stand alone, with words from earlier questions and never answers."""

import re
from collections.abc import Sequence

from scrapemind.text.keywords import STOP_WORDS

_PRONOUN = re.compile(
    r"\b(?:(?P<owns>its|their|his)|it|they|them|he|she|(?:that|this) one)\b(?!['’])"
    r"|\b(?:that|this|those|these)(?=\W*$| (?:one|cost|include|mean|take|do|apply|come)\b)",
    re.IGNORECASE,
)
_EMPTY_IT = re.compile(r"\bit (?:possible|true|ok|okay|safe|necessary|take to|cost to)\b", re.I)
_ELLIPSIS = re.compile(
    r"(?:(?:and )?(?:what|how) about|and)(?: (?:for|in|on|at|with|to))?(?: (?:the|an?))? "
    r"(?!wh|how|is |are |do|can )(?P<subject>[^?]+)\??",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=\s)(?:(?:[A-Z][\w-]+|\w+[_.]\w[\w.]*|\d{4})(?: (?=[A-Z\d])|\b))+")
_LINKS = STOP_WORDS | {"cost", "costs", "include", "includes", "take", "last", "mean", "weigh"}


def stand_alone(question: str, earlier: Sequence[str]) -> str:
    """After "How much is the Pro plan?", "Does it include SSO?" becomes "Does Pro include SSO?"."""
    resolved = subject = ""
    for turn in (*earlier, question):
        resolved = _resolve(turn, resolved, subject) if subject else turn
        if resolved == turn:
            subject = _subject(turn)
        elif ellipsis := _ELLIPSIS.fullmatch(turn):
            subject = ellipsis["subject"].strip()
    return resolved


def _resolve(question: str, before: str, subject: str) -> str:
    if ellipsis := _ELLIPSIS.fullmatch(question):
        return before.replace(subject, ellipsis["subject"].strip(), 1)
    pronoun = _PRONOUN.search(question)
    if not pronoun or _EMPTY_IT.search(question) or _NAME.search(question, 0, pronoun.start()):
        return question
    named = f"{subject}'s" if pronoun["owns"] else subject
    return question[: pronoun.start()] + named + question[pronoun.end() :]


def _subject(question: str) -> str:
    """The first name in a question, else its last run of content words."""
    if name := _NAME.search(question):
        return name[0].strip()
    if _PRONOUN.search(question):
        return ""
    words = re.findall(r"[\w'’-]+", question)
    while words and words[-1].lower() in _LINKS:
        words.pop()
    start = max((n + 1 for n, word in enumerate(words) if word.lower() in _LINKS), default=0)
    return " ".join(words[start:])
