"""What can be told from a question alone: its language, and the kind of answer that it wants."""

import re
import unicodedata
from collections.abc import Callable

from scrapemind.errors import UsageError
from scrapemind.text.languages import language, tags

MAX_CHARS = 1000

_WORD = re.compile(r"[^\W\d_]+")
_SCRIPTS = {
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CJK": "zh",
    "CYRILLIC": "ru",
    "ARABIC": "ar",
}

_WHOLE_PAGE = re.compile(
    r"""^(?:please\ |can\ you\ |could\ you\ )?(?:summari[sz]e|sum\ up)
        (?:\ (?:it|all|everything|(?:this|the)(?:\ whole)?(?:\ (?:page|article|site|document))?))?
        (?:\ (?:for\ me|please|briefly|in\ .*))?\W*$
    | ^(?:tl;?dr|(?:give\ me\ )?(?:an?\ )?(?:summary|overview))\W*$
    | \b(?:summary|overview|gist|main\ points)\ of\ (?:this|the)\ (?:page|article|site|document)
    | ^what(?:'?s|\ is)\ (?:this|the)(?:\ (?:page|article|site|document))?\ about\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_SECTION = re.compile(
    r"""\b(?:summari[sz]e|sum\ up|(?:summary|overview|gist|tl;?dr)\ of)\ (?P<a>.+)
    | \b(?:says?|said|tell\ me|written)\ (?:about|on|regarding|under)\ (?P<b>.+)
    | ^what\ does\ (?P<c>.+?)\ (?:say|cover|state)\W*$
    | ^what(?:'?s|\ is)\ in\ (?P<d>.*\b(?:section|clause|article|chapter)\b.*)""",
    re.VERBOSE | re.IGNORECASE,
)
_HOW = re.compile(
    r"\bhow (?:do|to|can|should|would|does)\b|\b(?:steps?|process|procedure|instructions)\b", re.I
)
_TASK = re.compile(
    r"""(?:add|allow|apply|browse|cancel|check|clear|compile|configure|connect|convert|create|delete
        |deploy|disable|enable|encrypt|export|find|fix|generate|get|hide|import|install|keep|let
        |make|migrate|move|parse|prevent|print|put|recover|redirect|remove|rename|replace|reset
        |restart|restore|run|save|see|send|set|stop|switch|turn|undo|uninstall|update|upgrade|upload
        |use|validate|write)\ (?!(?:by|of)\b)
    | (?!(?:date|day|time|year|reason|place|list|name|all|in|on|for|at|about|after|if|with)\b)
        [a-z]{3,}(?<![^s]s)(?<!ed)\ (?:(?:up|off|out|back)\ )?(?:an?|my|another|everything)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_MEASURE = re.compile(
    r"(?:\w+ ){1,2}(?:cost|date|day|fee|limit|month|period|policy|price|size|speed|time|year)s?\b",
    re.IGNORECASE,
)
"""`check in time` starts like a task, and asks for a value."""
_MEANS = re.compile(r"(?:the )?(?:steps|commands?|code|script|way|directions) to ", re.IGNORECASE)
_CODE = re.compile(r"\b(?:example|command|code|snippet|syntax|config\w*|script|sample)s?\b", re.I)
_ALL = re.compile(r"^(?:list|name)\b|\b(?:all|every|list of)\b", re.IGNORECASE)
_SEVERAL = re.compile(
    r"""\b(?:what|which|who)\ (?:are|were)\b | ^(?:what|which)\ (?:\w+\ ){0,2}\w{2,}[^su\W]s\b
    | \b(?:include[ds]?|come\ with|comes\ with|do\ i\ (?:get|need)|kinds?|types?|ways|options
        |requirements|features|benefits|reasons|pros|cons|can\ i)\b""",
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
    r"""(?:^(?:(?:so|and|but)\ )? | [,.;]\ )
        (?:is|are|was|were|do|does|did|can|could|will|would|should|has|have|must|may|am|any)
        (?:n['’]?t|['’]t)?\ (?!(?<=\bdo\ )(?:it|this|that)\b)
        (?!(?<=any\ )(?:fix|idea|tip|advice|suggestion|workaround|thought|solution))
        (?!you\ (?:please\ )?(?:tell|show|give|list|explain|summari))
    | ^if\ (?!.*\b(?:wh\w+|how)\b).*\ (?:is|are|do|does|can|will)\ (?:i|it|that|they|we)\b
    | ^(?:in|on|for|with|at|as|after|under|during)\ (?!.*\b(?:wh\w+|how)\b)
        (?:\S+\ ){1,3}(?:is|are|do|does|can|will)\ (?!you\b|.*\.$)
    | ^(?:ok(?:ay)?|safe|possible|works?|compatible)\ (?:to|for|with|on|in)\b
    | ^(?!.*\b(?:wh\w+|how)\b).*\b(?:supported|allowed|included|required|available)\?$""",
    re.VERBOSE | re.IGNORECASE,
)
_ALTERNATIVES = re.compile(
    r"""^(?!can|could|may|any|\w+\ there\b).*\ or\ (?:(?:an?|the|in|at|on|per|by)\ ){0,2}
    (?!(?:not|more|less|above|below|over|under|(?:few|new|old|lat|earli|high|low|long)er)\b)
    \S+(?:\ by\ default)?[?. ]*$""",
    re.VERBOSE | re.IGNORECASE,
)
"""A yes would not answer "is it stored or virtual?"."""
_MEANING = re.compile(
    r"""^what(?:'?s|\ does|\ do|\ is|\ are)\ .+\ (?:do|mean|(?:used\ )?for|control)\W*$
    | ^what\ happens\b | ^(?:explain|meaning\ of|purpose\ of)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_QUESTION_WORD = re.compile(r"\b(?:wh(?:at|ich|o|en|ere|y)|how)\b", re.IGNORECASE)
_WH = re.compile(r"(?:wh(?:at|ich|o|om|ose|ere|y)|how)\b", re.IGNORECASE)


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
    votes = {tag: sum(word in language(tag).telltale for word in words) for tag in tags()}
    english = votes.pop("en")
    foreign = max(votes, key=lambda tag: votes[tag])
    if english >= max(votes[foreign], 1):
        return "en"
    scripts = {unicodedata.name(letter, "?").split()[0] for word in words for letter in word}
    if scripts - {"LATIN", "MICRO"}:
        return next((tag for script, tag in _SCRIPTS.items() if script in scripts), "")
    rest = [is_english_word(word) for word in words if word not in language(foreign).telltale]
    known = sum(rest) / len(rest) if rest else 1
    if votes[foreign] > 1 or (votes[foreign] and known <= 0.5):
        return foreign
    return "en" if known >= 0.4 else ""


def needs_whole_page(question: str) -> bool:
    """A summary of all of it, which no 4 chunks can give."""
    return bool(_WHOLE_PAGE.search(question))


def compares(question: str) -> bool:
    """It asks for the cheapest, say. Unless the page names that one, all must be compared."""
    return bool(_COMPARES.search(question))


def is_about_change(question: str) -> bool:
    return bool(_CHANGE.search(question))


def is_yes_or_no(question: str) -> bool:
    is_open = _WH.match(question) or _ALTERNATIVES.match(question)
    return bool(_YES_OR_NO.search(question)) and not is_open


def asks_meaning(question: str) -> bool:
    """It wants a thing explained, which takes more than a few words."""
    return bool(_MEANING.search(question))


def section_asked_for(question: str) -> str:
    """The X of "summarise X" or "what does it say about X"; else nothing."""
    match = _SECTION.search(question)
    return next(filter(None, match.groups())).rstrip("?. ") if match else ""


def asks_how(question: str) -> bool:
    return bool(_HOW.search(question) or _task(question))


def _task(question: str) -> str:
    """What is to be done, if it is typed as `install with docker` or `command to list pods`."""
    if means := _MEANS.match(question):
        return question[means.end() :]
    if _QUESTION_WORD.search(question) or is_yes_or_no(question) or _MEASURE.match(question):
        return ""
    return question if _TASK.match(question) else ""


def asks_for_code(question: str) -> bool:
    return bool(_CODE.search(question))


def asks_for_all(question: str) -> bool:
    return bool(_ALL.search(question)) and not is_yes_or_no(question)


def asks_for_several(question: str) -> bool:
    """Its words hint that the answer is a list."""
    return bool(_SEVERAL.search(question)) and not is_yes_or_no(question)


def as_sentence(question: str) -> str:
    """In the form that the reader was trained on: `max size` becomes `What is the max size?`."""
    text = re.sub(r"\bi\b(?!\.e)", "I", question.rstrip("?.! "))
    text = re.sub(r"\b(what|where|when|who|how)'?s\b", r"\1 is", text, flags=re.IGNORECASE)
    if topic := section_asked_for(text):
        text = f"What is said about {topic}"
    elif task := _task(text):
        text = f"How do I {task[:1].lower()}{task[1:]}"
    elif listed := re.match(r"(?:list|name)(?: of)?(?: all)?(?: the)? (.+)", text, re.IGNORECASE):
        text = f"What are the {listed[1]}"
    elif not (_ASKS.search(text) or is_yes_or_no(text)):
        text = f"What is the {text.removeprefix('the ')}"
    return f"{text[:1].upper()}{text[1:]}?"
