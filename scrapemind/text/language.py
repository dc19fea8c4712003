"""The language that a page is really in. Templates often declare another."""

import re
from functools import cache
from typing import Any

from scrapemind.page import Document

_SAMPLE_BLOCKS = 40
_SAMPLE_CHARACTERS = 300
_FEWEST_LETTERS = 20
# Words that are common in English and in no other major language, and the reverse.
_ENGLISH = re.compile(
    r"\b(?:the|and|of|with|that|this|from|are|you|your|for|to|not|by|or|be|it|has|have|which)\b"
)
_FOREIGN = re.compile(
    r"\b(?:de[rnst]?|die|das|und|ist|l[aeo]s?|et|est|une?|el|y|que|para|il|di|che|het|een|van|en"
    r"|och|og|att|yang|dan|na|ja|ve|bir|ya|wa)\b|[^\W\d_a-z]+"
)
_WESTERN = {"de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "nb", "fi", "pl", "cs", "ro"}


def language_of(document: Document) -> str:
    """The declared language where counting common words bears it out, else a model's verdict."""
    declared, text = document.language, _sample(document)
    letters = len(re.findall(r"[^\W\d_]", text))
    if letters < _FEWEST_LETTERS:
        return declared
    english, foreign = len(_ENGLISH.findall(text)), len(_FOREIGN.findall(text))
    other_script = len(re.findall(r"[^\W\d_a-z\u00c0-\u024f\u1e00-\u1eff]", text)) > letters / 5
    if other_script:
        plausible = declared not in {"", "en", *_WESTERN}
    elif english > max(2, 2 * foreign) or (english > foreign and declared in ("", "en")):
        return "en"
    else:  # A list or a table has too few common words to overrule anything.
        plausible = declared not in ("", "en") or foreign < 3
    if plausible:
        return declared
    language, confidence = _identifier().classify(text)
    return str(language) if confidence > 0.6 and language != "zxx" else declared


def _sample(document: Document) -> str:
    prose = [block for block in document.blocks if block.kind != "code"]
    prose = [block for block in prose if block.main] or prose
    spread = prose[:: len(prose) // _SAMPLE_BLOCKS + 1]
    each = max(_SAMPLE_CHARACTERS, 4000 // (len(spread) or 1))
    return " ".join(block.text[:each] for block in spread).lower()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
