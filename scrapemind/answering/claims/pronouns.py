"""Carry "it" and "she" over from the sentences before, so that each claim can be searched for."""

import re

from scrapemind.answering.claims.grammar import possessive, subject
from scrapemind.text.tokens import meaning

_OPENING = (
    r"(?:(?:In|On|By|Since|At|From|After|Before|Today|Now|Later|Last)\b[^,]{0,30}, "
    r"|(?:In|By|Since) \d{4} )?"
)
_PRONOUN = re.compile(
    rf"{_OPENING}(?P<word>(?i:(?P<owns>its|his|her|their)|it|he|she|they))\b(?P<short>['’](?:s|re))?"
)
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| takes| took) (?:\w+ ){1,3}(?:to|that)\b", re.IGNORECASE
)
_PERSON = re.compile(
    r"(?<!\w)[A-Z][a-zà-ÿ]+(?: (?:[A-Z]\. |van |von |de )?[A-Z][\w'’-]*[a-zà-ÿ]){1,2}"
)
_NOT_A_PERSON = re.compile(r"\b(?:the|in|at|on|to|from|of|near) $", re.IGNORECASE)
_SHORT_VERBS = {"s": " is", "re": " are"}
_LONGEST_SUBJECT = 8


class Antecedents:
    """Who and what a draft last spoke of. A pronoun with nothing to stand for is left as it is."""

    def __init__(self) -> None:
        self._thing = self._person = ""

    def resolve(self, sentence: str) -> str:
        pronoun = _PRONOUN.match(sentence)
        if not pronoun:
            self._remember(sentence)
            return sentence
        is_person = pronoun["word"].lower() in ("he", "she", "his", "her")
        name = self._person if is_person else self._thing
        if not is_person:
            self._person = _person_in(sentence) or self._person
        if not name or _EMPTY_IT.match(sentence, pronoun.start("word")):
            return sentence
        before = sentence[: pronoun.start("word")]
        name = re.sub(r"^(?:The|An?) ", "the " if before else "The ", name)
        if pronoun["owns"]:
            name = possessive(name)
        verb = _SHORT_VERBS.get((pronoun["short"] or "")[1:], "")
        return f"{before}{name}{verb}{sentence[pronoun.end() :]}"

    def _remember(self, sentence: str) -> None:
        doer = re.sub(rf"^{_OPENING}|,.*", "", subject(sentence))
        is_usable = meaning(doer) and len(doer.split()) <= _LONGEST_SUBJECT
        self._thing = doer if is_usable else ""
        is_single_name = doer.istitle() and " " not in doer and not self._person.endswith(doer)
        self._person = _person_in(sentence) or (
            doer if is_single_name and is_usable else self._person
        )


def _person_in(sentence: str) -> str:
    """The one after "by", as in "Skerry Ferries was founded by Ada Thorne"; else the first."""
    names = [
        name
        for name in _PERSON.finditer(sentence)
        if meaning(name[0].partition(" ")[0])
        and not _NOT_A_PERSON.search(sentence, 0, name.start())
    ]
    agents = [name for name in names if sentence.endswith(" by ", 0, name.start())]
    return next((name[0] for name in (*agents, *names)), "")
