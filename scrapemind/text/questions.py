"""What can be told from a question alone: its language, and the kind of answer that it wants."""

import re
import unicodedata
from collections.abc import Callable

from scrapemind.errors import UsageError
from scrapemind.text.keywords import STOP_WORDS

MAX_CHARS = 1000

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = STOP_WORDS - {"a", "am", "an", "as", "be", "do", "he", "i", "im", "in", "me", "on"} - {
    "or", "so", "u", "was", "we", "will", "has", "had", "her", "is", "of", "to", "for", "at", "my"
}  # fmt: skip
"""Function words that no other major language shares."""
_FOREIGN = {
    "fr": "quel quelle quels quelles quoi comment combien pourquoi quand où est sont les une pour"
    " le la de du des que qui",
    "de": "wie welche welcher welches wann warum wer wo ist sind der das und kann ich gibt für"
    " was die den ein eine",
    "es": "qué cuál cuáles cómo cuánto cuánta cuántos cuándo dónde quién cual cuanto el los puedo"
    " la las de del es que cuesta",
    "it": "quale qual quanto quanti quando dove perché cosa sono della il che posso",
    "pt": "qual quais como quanto quantos onde quem são não uma posso",
    "nl": "wat welke hoe hoeveel wanneer waar het een zijn kan ik",
}
_SCRIPTS = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CJK": "zh", "CYRILLIC": "ru"}

_WHOLE_PAGE = re.compile(
    r"""^(?:please\ |can\ you\ |could\ you\ )?(?:summari[sz]e|sum\ up|list\ (?:all|every))\b
    | \b(?:tl;?dr|list\ of\ all)\b | ^(?:give\ me\ )?(?:an?\ )?(?:summary|overview)\W*$
    | \b(?:summary|overview|gist|main\ points)\ of\ (?:this|the)\ (?:page|article|site|document)
    | ^what(?:'?s|\ is)\ (?:this|the)(?:\ (?:page|article|site|document))?\ about\W*$
    | ^(?:what|which)\ are\ all\b | ^(?:name|show|give)(?:\ me)?\ (?:all|every)\b
    | \bhow\ many\b.*\b(?:listed|mentioned|shown|on\ (?:this|the)\ page)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_COMPARES = re.compile(
    r"""\b(?:cheap|price?i|dear|larg|bigg|small|high|low|fast|slow|long|short|heavi|light|tall|old
    |young|new)est\b|\b(?:most|least)\ (?:expensive|costly)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:when|since|version|release|new|change|add|introduc|remov|deprecat|fix|v?\d+\.\d)",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(?:wh(?:at|ich|o|om|ose|en|ere|y)|how|i|is|are|was|were|do|does|did|can|any)\b"
    r"|^(?:name|give|tell|show|list|explain|describe)\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"(?:^|, )(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have|must|may|am)\b",
    re.IGNORECASE,
)


def cleaned(question: str) -> str:
    """On one line, with no control characters; `UsageError` if it is empty or too long."""
    visible = "".join(c for c in question[: 10 * MAX_CHARS] if c.isspace() or c.isprintable())
    text = " ".join(unicodedata.normalize("NFC", visible).split())
    if not any(character.isalnum() for character in text):
        raise UsageError("The question is empty. Say what you want to find on the page.")
    if len(text) > MAX_CHARS:
        raise UsageError(f"The question is over {MAX_CHARS:,} characters. Ask one thing at a time.")
    return text


def language_of(question: str, is_english_word: Callable[[str], bool]) -> str:
    """`en`, another primary tag, or nothing for a language that is not English but is unknown.

    Statistical identifiers guess wildly on a few words, so this goes by telltale ones.
    """
    words = _WORD.findall(question.lower())
    votes = {tag: sum(word in _FOREIGN[tag].split() for word in words) for tag in _FOREIGN}
    foreign = max(votes, key=lambda tag: votes[tag])
    if sum(word in _ENGLISH for word in words) >= max(votes[foreign], 1):
        return "en"
    scripts = {unicodedata.name(letter, "?").split()[0] for word in words for letter in word}
    if scripts - {"LATIN", "MICRO"}:
        return next((tag for script, tag in _SCRIPTS.items() if script in scripts), "")
    rest = [is_english_word(word) for word in words if word not in _FOREIGN[foreign].split()]
    known = sum(rest) / len(rest) if rest else 1
    if votes[foreign] > 1 or (votes[foreign] and known <= 0.5):
        return foreign
    return "en" if known >= 0.4 else ""


def needs_whole_page(question: str) -> bool:
    """A summary, a full list or a count, which no 4 chunks can give."""
    return bool(_WHOLE_PAGE.search(question))


def compares(question: str) -> bool:
    """It asks for the cheapest, say. Unless the page names that one, all must be compared."""
    return bool(_COMPARES.search(question))


def is_about_change(question: str) -> bool:
    return bool(_CHANGE.search(question))


def is_yes_or_no(question: str) -> bool:
    return bool(_YES_OR_NO.search(question))


def as_sentence(question: str) -> str:
    """In the form that the reader was trained on: `max size` becomes `What is the max size?`."""
    text = re.sub(r"\bi\b(?!\.e)", "I", question.rstrip("?.! "))
    text = re.sub(r"\b(what|where|when|who|how)'?s\b", r"\1 is", text, flags=re.IGNORECASE)
    if not (_ASKS.search(text) or is_yes_or_no(text)):
        text = f"What is the {text.removeprefix('the ')}"
    return f"{text[:1].upper()}{text[1:]}?"
