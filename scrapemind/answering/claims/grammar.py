"""The little English grammar that claims need: whether words state something, and their parts.

Where it does not know the verb, a claim stays whole and a question stays a question.
"""

import re

from scrapemind.text.languages import language
from scrapemind.text.tokens import meaning, stem

_AUXILIARY = re.compile(
    r"(?:is|are|was|were|has|have|had|does|do|did|can|could|will|would|must|should|may|might)"
    r"(?:n['’]t)?|cannot|can['’]t|won['’]t"
)
_IRREGULAR = re.compile(
    r"became|began|bought|brought|came|fell|gave|got|grew|held|kept|led|lost|made|met|paid|ran|rose"
    r"|said|sold|spent|stood|took|went|won|wrote"
)
_OTHER_PAST = re.compile(
    r"beaten|begun|built|caught|chosen|dealt|done|drawn|drew|driven|drove|eaten|fallen|fed|flew"
    r"|flown|found|given|gone|grown|hit|risen|saw|seen|sent|shown|stolen|taken|taught|written"
)
_VERBS = meaning(
    """accept add advise allow apply arrive begin belong bring call carry charge choose close come
    connect contain cost cover create default deliver depend earn employ end expire feature fit
    give go handle help hold host include keep last lead leave let list live make mean measure need
    offer open operate own pay produce provide put raise reach read receive recommend rely remain
    require return run save sell send serve ship show sit stand start stay store study support take
    teach turn use weigh work write"""
) | {"get", "say"}
_DETERMINER = re.compile(r"the|an?|its|their|his|her|our|every|each|all|no|some|most", re.I)
_PREPOSITION = re.compile(r"of|for|in|on|at|to|with|by|from|per|and|or")
_LEADS_ON = re.compile(
    r"the|an?|its|their|of|for|in|on|at|to|with|by|from|per|as|into|than|about|between|and|or"
    r"|be|been|being"
)
_ADVERB = re.compile(r"also|never|always|only|still|now|then|often|\w{3,}ly")
_INFLECTED = re.compile(r"[a-z]{2,}(?:[^su'’]s|[^e]ed)")
_OBJECT = re.compile(r"(?:the|an?|its|their|no|every|out)\b|[$€£]?\d")
_WORD = re.compile(r"\S+")
_JOINT = re.compile(r"(?:,? (?:and|but)|, (?:while|whereas)|;) ")
_GOVERNS_BOTH = re.compile(
    r"\b(?:if|unless|when|because|that|who|which|whose|where|either|neither|both|between)\b|[\"“(]",
    re.IGNORECASE,
)
_STANDS_FOR_SUBJECT = re.compile(r"(?:it|he|she|they|(?P<owns>its|his|her|their))\b(?!['’])")
_IS_IT_TRUE = re.compile(
    r"""(?:is\ it\ (?:really\ )?(?:true|correct|right|accurate|the\ case)(?:\ that|[:,])?
    | true\ or\ false[:,?]? | (?P<order>verify|fact.?check|check|confirm)(?:\ that|:))
    \ (?P<claim>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS = re.compile(
    r"\?|\b(?:wh(?:at|ich|o|om|ose|en|ere|y)s?|how|whether|if|i|me|my|please|any)\b"
    r"|^(?:name|give|tell|show|list|explain|describe|summari[sz]e|find|compare|looking|need)\b",
    re.IGNORECASE,
)


def is_verb(word: str) -> bool:
    """Whether it can be one. Many can be nouns too."""
    is_known = word.islower() and stem(word) in _VERBS and not word.endswith(("ing", "er", "ers"))
    return is_known or _is_surely_verb(word) or bool(re.fullmatch(r"[a-z]{2,}[a-df-z]ed", word))


def is_verb_form(word: str) -> bool:
    """Also an irregular form such as "drawn", which need not be the verb of its clause."""
    return is_verb(word) or bool(_OTHER_PAST.fullmatch(word))


def _is_surely_verb(word: str) -> bool:
    return bool(_AUXILIARY.fullmatch(word) or _IRREGULAR.fullmatch(word))


def subject(clause: str) -> str:
    """The words before its verb, or nothing if no verb is known."""
    words = list(_WORD.finditer(clause))
    for n in range(1, len(words) - 1):
        before, word, after = (one[0] for one in words[n - 1 : n + 2])
        is_noun = _DETERMINER.fullmatch(before) or _PREPOSITION.fullmatch(before) or after == "of"
        is_likely = _is_finite(word, after, is_plural=before.endswith("s")) and not (
            _is_surely_verb(after) or (is_verb(after) and after.endswith(("s", "ed")))
        )
        if _is_surely_verb(word) or (is_likely and not is_noun):
            return clause[: words[n - 1 - bool(n > 1 and _ADVERB.fullmatch(before))].end()]
    return ""


def _is_finite(word: str, after: str, *, is_plural: bool) -> bool:
    """A known verb that agrees with its subject, or an inflected word before an object."""
    is_known = word.islower() and stem(word) in _VERBS and is_verb(word)
    if is_known and after != "of" and (is_plural or word.endswith(("s", "ed"))):
        return True
    leads_on = _OBJECT.match(after) or (word.endswith("ed") and _PREPOSITION.fullmatch(after))
    return _is_surely_verb(word) or bool(_INFLECTED.fullmatch(word) and leads_on)


def owner(name: str) -> str:
    """The "it" or "its" after "Acme's prices" is Acme."""
    return re.sub(r"['’]s .*", "", name)


def parts(claim: str) -> list[str]:
    """Each clause of "A costs £5 and runs daily", with a subject of its own."""
    for joint in _JOINT.finditer(claim):
        first, rest = claim[: joint.start()], claim[joint.end() :]
        if _GOVERNS_BOTH.search(first) or min(first.count(" "), rest.count(" ")) < 1:
            continue
        if second := _clause(first, rest, has_comma=joint[0][0] in ",;"):
            return [f"{first}.", *parts(_capitalised(second))]
    return [claim]


def _clause(first: str, rest: str, *, has_comma: bool) -> str:
    """What follows an "and", if it is a clause and not the end of a list."""
    doer, own, words = subject(first), subject(rest), rest.split()
    if pronoun := _STANDS_FOR_SUBJECT.match(rest):
        is_clause = doer and (own or has_comma)
        named = owner(doer) + "'s" * bool(pronoun["owns"])
        return named + rest[pronoun.end() :] if is_clause else ""
    if not doer:
        return rest if own and has_comma and ", " not in first else ""
    earlier = first[len(doer) :].split()[0]
    verb, after, *_ = [*(words[1:] if _ADVERB.fullmatch(words[0]) else words), ""]
    if _is_finite(verb, after, is_plural=earlier in ("are", "have") or not earlier.endswith("s")):
        return f"{doer} {rest}"
    is_alike = rest[len(own) :].split()[0] == earlier
    if own and not _GOVERNS_BOTH.search(own) and (has_comma or is_alike or _OBJECT.match(rest)):
        return rest
    if ", " in first:
        return ""
    if has_comma and len(words) > 3:
        return rest
    is_possession = earlier in ("has", "have", "includes") and _OBJECT.match(rest)
    return f"{doer} {earlier} {rest}" if is_possession and " no " not in first else ""


def claim_in(question: str) -> str:
    """The X of "is it true that X?", or all of a plain statement. A few keywords are neither."""
    if asked := _IS_IT_TRUE.fullmatch(question):
        claim = _capitalised(asked["claim"].rstrip("?!. ") + ".")
        return claim if subject(claim) or not asked["order"] else ""
    words, naming = question.split(), subject(question).split()
    if not naming or _ASKS.search(question) or _AUXILIARY.fullmatch(words[0].lower()):
        return ""
    if _is_unfinished(question):
        return ""
    if question[0].isupper() and question.endswith("."):
        return question
    opens = question[0].isupper() or _DETERMINER.fullmatch(words[0])
    is_phrase = any(word in ("that", "you") or _DETERMINER.fullmatch(word) for word in naming[1:])
    asserts = _AUXILIARY.fullmatch(words[len(naming)]) or any(map(str.isdigit, question))
    return question if opens and asserts and not is_phrase else ""


def _is_unfinished(text: str) -> bool:
    """It is there to be completed. The last word of "in May" or "plan A" is a name."""
    last = text.rstrip(".:… ").rpartition(" ")[2]
    is_blank = text.rstrip(". ").endswith("__")
    return is_blank or bool(_LEADS_ON.fullmatch(last) or _AUXILIARY.fullmatch(last))


def _capitalised(sentence: str) -> str:
    """Only a word of grammar is changed, since `nginx` is spelt that way."""
    is_grammar = sentence.partition(" ")[0] in language("en").stop_words
    return sentence[0].upper() + sentence[1:] if is_grammar else sentence
