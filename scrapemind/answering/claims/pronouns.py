"""Carry "it" and "she" over from the sentences before, so that each claim can be searched for."""

import re

from scrapemind.answering.claims.grammar import owner, subject
from scrapemind.text.tokens import meaning

_OPENING = (
    r"(?:(?:In|On|By|Since|At|From|After|Before|Today|Now|Later|Last|According)\b[^,]{0,40}, "
    r"|(?:In|By|Since) \d{4} )?"
)
_PRONOUN = re.compile(
    rf"{_OPENING}(?P<word>(?i:(?P<owns>its|his|her|their)|it|he|she|they))\b(?P<short>['’]\w+)?"
)
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| takes| took) (?:\w+ ){1,3}(?:to|that)\b", re.IGNORECASE
)
_TITLE = r"(?:Dr|Mr|Mrs|Ms|Prof)\.? "
_NAME = re.compile(
    rf"(?<!\w)(?P<lead>(?i:the|in|at|on|to|from|of|near|by) )?(?:{_TITLE})?"
    r"(?P<name>[A-Z][a-zà-ÿ]+(?: (?:[A-Z]\. |van |von |de )?[A-Z][\w-]*[a-zà-ÿ]){1,2})"
)
_GENDERS = {"he": "he", "his": "he", "she": "she", "her": "she"}
_SHORT_VERBS = {"": "", "s": " is", "re": " are"}
_LONGEST_SUBJECT = 8
_REMEMBERED = 4


class Antecedents:
    """Who and what a draft last spoke of. A pronoun with nothing to stand for is left as it is."""

    def __init__(self) -> None:
        self._things: list[str] = []
        self._people: list[str] = []
        """Like `_things`, the likeliest first."""
        self._genders: dict[str, str] = {}
        """Who was once "she" is never "he" or "it"."""

    def resolve(self, sentence: str) -> str:
        pronoun = _PRONOUN.match(sentence)
        if not pronoun:
            doer = re.sub(rf"^{_OPENING}|,.*", "", subject(sentence))
            is_usable = meaning(doer) and len(doer.split()) <= _LONGEST_SUBJECT
            self._things = [doer] if is_usable else []
            self._note_names(sentence, doer if is_usable else "")
            return sentence
        name = self._named(pronoun["word"].lower())
        verb = _SHORT_VERBS.get((pronoun["short"] or "")[1:])
        self._note_names(sentence, "", place=1)  # The one that it stood for stays first.
        if not name or verb is None or _EMPTY_IT.match(sentence, pronoun.start("word")):
            return sentence
        before = sentence[: pronoun.start("word")]
        name = re.sub(r"^(?:[Tt]he|[Aa]n?) ", "the " if before else "The ", name)
        name = f"{owner(name)}'s" if pronoun["owns"] else name
        return f"{before}{name}{verb}{sentence[pronoun.end() :]}"

    def _named(self, word: str) -> str:
        if gender := _GENDERS.get(word):
            fitting = (
                one for one in self._people if self._genders.setdefault(one, gender) == gender
            )
            return next(fitting, "")
        return next((one for one in self._things if one not in self._genders), "")

    def _note_names(self, sentence: str, doer: str, place: int = 0) -> None:
        """A "she" is likeliest to be the one after "by", as in "it was founded by Ada Thorne"."""
        names = [one for one in _NAME.finditer(sentence) if meaning(one["name"].split()[0])]

        def after(lead: str) -> list[str]:
            return [one["name"] for one in names if (one["lead"] or "").lower() == lead]

        is_surname = doer.istitle() and " " not in doer
        known = [one for one in self._people if is_surname and one.endswith(doer)]
        people = [*known, *after("by "), *after("")] or [doer] * is_surname
        self._people[place:place] = people
        del self._people[_REMEMBERED:]
        self._things[1:] = [f"the {name}" for name in after("the ")] if self._things else []
