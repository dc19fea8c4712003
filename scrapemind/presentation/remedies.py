"""The library's messages, reworded for someone who has the app's controls and no terminal.

The library advises flags, variables and commands. Here a sentence that names one is never shown:
it gives way to the control that does the same, or else to a word on who can help.
"""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

log = logging.getLogger(__name__)
T = TypeVar("T")

Audience = Literal["owner", "visitor"]
"""The owner runs the app and has its library. A visitor reaches it from elsewhere."""
Control = Literal["render", "cookies", "upload"]
"""A button that the app can put beside an outcome."""


class Remedy(NamedTuple):
    cue: str
    """A pattern that finds the sentence."""
    owner: str
    visitor: str = ""
    controls: tuple[Control, ...] = ()
    """Those that the owner is told to use."""


_SAVE = "save the page from your browser and choose “Upload a file”"
_KEY = "Type a working key under “Gemini key”, in the sidebar. Google AI Studio issues them."
_AGAIN = "Try again."
_ADDRESS = "Give a web address."
REMEDIES = (
    Remedy(
        "--cookies",
        f"If you have access, give your cookies under “Reading options”, or {_SAVE}.",
        "This app reads only pages that are open to everyone.",
        ("cookies", "upload"),
    ),
    Remedy("give the file's path", f"If it looks right in your browser, {_SAVE}.", "", ("upload",)),
    Remedy(
        "^Check the path, or give",
        "Give a web address, or choose “Upload a file”.",
        _ADDRESS,
        ("upload",),
    ),
    Remedy("^Give them again", "Give the cookies under “Reading options”, and refresh it."),
    Remedy(
        "--render",
        "Choose “Render it in a browser”, or “Always” under “Reading options”.",
        "",
        ("render",),
    ),
    Remedy("GOOGLE_API_KEY", _KEY, _KEY),
    Remedy("^To download a model", "To answer on this machine, choose a local model."),
    Remedy("max_pages", "To take them, crawl the site again with a higher “Page limit”."),
    Remedy("`scrapemind refresh", "Choose “Refresh” for it in the library."),
    Remedy("`scrapemind (decisions|report)", "Its “Report” in the library says more."),
    Remedy("`scrapemind history", "Ask about it to read it again; its “History” has what it said."),
    Remedy("`scrapemind list", "The library lists what is stored."),
    Remedy("SCRAPEMIND_TIMEOUT|[Rr]un the command again|same command", _AGAIN, _AGAIN),
    Remedy("^Make room there", "Make room there."),
    Remedy("SCRAPEMIND_ALLOW_PRIVATE", "", ""),
)
_ELSE: dict[Audience, str] = {
    "owner": "The terminal that runs ScrapeMind says what else can be done.",
    "visitor": "Only the owner of this app can change that.",
}

_TERMINAL = re.compile(
    r"(?<![\w-])--?[a-zA-Z][\w-]*|`|\b[A-Z][A-Z0-9]*_[A-Z_]|\b[a-z]+_(proxy|regex)\b"
    r"|\bscrapemind [a-z]|\bpip install|Ctrl-C|\b[Tt]he (command|scope)\b|scope file"
    r"|\b(key|proxy) variable"
)
_PATH = re.compile(r"(?<!\S)(~?/[^\s/]+/|[A-Z]:\\)")
_ASIDE = re.compile(r" \((?:[A-Z][A-Z_]+|[a-z]+_proxy)\)")
# Addresses, and the words of a page, a service or the user, are not ours to change.
_FOREIGN = re.compile(
    r"""(?:https?|file)://\S*[^\s.,;:]|"[^"]*"|“[^”]*”|(?<!\w)'[^']*'|Taken as: .*"""
    r"|\(HTTP \d+: (?:[^()]|\([^()]*\))*\)"
)
_SENTENCE = re.compile(r"\s*.+?(?:[.?!](?=\s)|$)", re.DOTALL)
_MESSAGES = ("message", "reason", "problem", "retired", "warnings", "detail")
_CONTENT = ("blocks", "layout", "links")


def for_app(message: str, audience: Audience) -> str:
    said: list[str] = []
    for whole, ours in _sentences(message):
        if (advice := _in_its_place(ours, audience)) is None:
            said.append(whole)
            continue
        if advice == _ELSE[audience]:
            _log_once(message)
        if advice and f" {advice}" not in said:
            said.append(f" {advice}")
    return "".join(said).strip()


def controls_for(result: object, audience: Audience) -> set[Control]:
    """Those that follow the advice in a result of the library, before it is reworded."""
    controls: set[Control] = set()

    def collect(message: str) -> str:
        remedies = (_remedy(ours) for _, ours in _sentences(message))
        controls.update(control for one in remedies if one for control in one.controls)
        return message

    if audience == "owner":
        rewritten(result, _MESSAGES, collect)
    return controls


def _sentences(message: str) -> Iterator[tuple[str, str]]:
    """Each as it stands, and with all but our own words blanked."""
    message = _ASIDE.sub("", message)
    ours = _FOREIGN.sub(lambda found: "…" * len(found[0]), message)
    for sentence in _SENTENCE.finditer(ours):
        yield message[sentence.start() : sentence.end()], sentence[0].strip()


def _remedy(sentence: str) -> Remedy | None:
    return next((remedy for remedy in REMEDIES if re.search(remedy.cue, sentence)), None)


def _in_its_place(sentence: str, audience: Audience) -> str | None:
    """None if the sentence may stand. A visitor sees none of the owner's folders either."""
    if remedy := _remedy(sentence):
        return remedy.owner if audience == "owner" else remedy.visitor
    is_private = audience == "visitor" and _PATH.search(sentence)
    return _ELSE[audience] if is_private or _TERMINAL.search(sentence) else None


@lru_cache(maxsize=256)
def _log_once(message: str) -> None:
    log.warning("%s", "".join(filter(str.isprintable, message)))


def reworded(result: T, audience: Audience) -> T:
    """Any result of the library, with every message in it worded for the app."""
    return rewritten(result, _MESSAGES, lambda message: for_app(message, audience))


def rewritten(result: T, names: Collection[str], change: Callable[[str], str]) -> T:
    """A copy, with `change` applied to the text in the fields of these names, at any depth."""

    def copy(value: Any, name: str) -> Any:
        if isinstance(value, str):
            return change(value) if name in names else value
        if type(value) in (list, tuple) and name not in _CONTENT:
            return type(value)(copy(item, name) for item in value)
        if is_dataclass(value) and not isinstance(value, type):
            given = (field.name for field in fields(value) if field.init)
            return replace(value, **{key: copy(getattr(value, key), key) for key in given})
        return value

    copied: T = copy(result, "")
    return copied
