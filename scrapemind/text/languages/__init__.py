"""What is known of each language. A language is one TOML file here, named by its tag.

Stems come from PyStemmer, sentences from sentencex, and months and number formats from Babel, so a
language without a file is still read. Its file says which of its words carry no meaning.
"""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The letters of scripts in which spaces do not part words, for use in a character class."""

_FOLDER = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Language:
    stop_words: frozenset[str] = frozenset()
    telltale: frozenset[str] = frozenset()
    """Words by which a short question is known to be in this language."""
    negators: frozenset[str] = frozenset()
    units: dict[str, str] = field(default_factory=dict)
    """Each spelling of a currency or measure, with the name that it goes by in `en.toml`."""
    abbreviations: dict[str, str] = field(default_factory=dict)
    capitalises_nouns: bool = False
    asks_number: tuple[str, ...] = ()
    """Phrases by which a question asks for a number or a date."""
    asks_summary: tuple[str, ...] = ()
    """Those by which it asks for a summary. Both kinds are regular expressions."""


@cache
def language(tag: str) -> Language:
    if tag not in tags():
        return Language()
    data = tomllib.loads((_FOLDER / f"{tag}.toml").read_text("utf-8"))
    for name in data.keys() & {"stop_words", "telltale", "negators"}:
        data[name] = frozenset(data[name].split())
    for name in data.keys() & {"units", "abbreviations"}:
        groups = (group.split() for group in data[name].split(";"))
        data[name] = {spelling: group[0] for group in groups for spelling in group}
    for name in data.keys() & {"asks_number", "asks_summary"}:
        data[name] = tuple(" ".join(one.split()) for one in data[name].split(";"))
    return Language(**data)


@cache
def tags() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in _FOLDER.glob("*.toml")))
