"""Faithful and corrupted answers, generated from any chunks. Nothing here uses the check's code.

A faithful answer is a sentence or row of the page, reworded by a few rules. A corrupted one
is a faithful one with a single thing made wrong.
"""

import csv
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import sentencex

from scrapemind.chunking.chunks import Chunk, Part, split
from scrapemind.chunking.outline import cells
from scrapemind.evaluation.run import SUITE
from scrapemind.page import Page
from scrapemind.reading.html import extract

Rule = Callable[[str, random.Random], str]

MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
WEEKDAYS = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
NAMES = "Lindqvist|Okafor|Maria|James|Toronto|Kenya|Siemens|Oracle|Redis|Harding|Sterling|Kelly"
SMALL = "two|three|four|five|six|seven|eight|nine|ten"
AUXILIARY = r"\b(is|are|was|were|will|can|should|must|does|do|did|would|could)"
UNITS = (
    "seconds|minutes|hours|days|weeks|months|years",
    "mm|cm|km|miles|inches|feet",
    "kg|lbs|oz|grams",
    "KB|MB|GB|TB|bytes|bits",
    "litres|gallons|ml",
    "million|billion|thousand",
)
SYNONYMS = """allowed=permitted; allows=lets;
use=employ; uses=relies on; used=employed; buy=purchase;
help=assist; helps=assists; need=require; needs=requires; must=has to; big=large; large=big;
small=little; begin=start; began=started; start=begin; returns=gives back; provides=offers;
provide=supply; includes=comes with; include=contain; contains=holds; costs=is priced at;
price=cost; about=roughly; many=numerous; often=frequently; also=additionally; make=create;
create=make; shows=displays; show=display; get=obtain; important=significant; customers=clients;
people=individuals; company=firm; can=is able to; because=since; founded=established; built=made;
carries=takes; kept=held; raises=throws; called=named; available=on offer; easy=simple;
different=distinct; choose=pick; best=finest; new=fresh; work=function; ensure=make sure;
specified=given; given=supplied; within=inside; only=solely; each=every; the same=identical"""
OPENERS = (
    *("According to the page, ", "The page says that ", "In short, ", "It appears that "),
    *("Based on the text, ", "As described there, ", "The documentation explains that "),
)


@dataclass(frozen=True)
class Case:
    kind: str
    faithful: bool
    answer: str
    quote: str
    chunk: Chunk
    near: int = 0
    question: str = "What does the page say about this?"


def swap(pattern: str, new: str | Callable[[re.Match[str], random.Random], str]) -> Rule:
    """A rule that rewrites one match of the pattern, chosen at random."""

    def rule(text: str, rng: random.Random) -> str:
        if not (matches := list(re.finditer(pattern, text))):
            return text
        match = rng.choice(matches)
        middle = match.expand(new) if isinstance(new, str) else new(match, rng)
        return text[: match.start()] + middle + text[match.end() :]

    return rule


def another(choices: str) -> Callable[[re.Match[str], random.Random], str]:
    return lambda match, rng: rng.choice([c for c in choices.split("|") if c != match[0]])


def either(*rules: Rule) -> Rule:
    def rule(text: str, rng: random.Random) -> str:
        changed = [new for rule in rules if (new := rule(text, rng)) != text]
        return rng.choice(changed or [text])

    return rule


def _synonyms(text: str, rng: random.Random) -> str:
    table = dict(pair.strip().split("=") for pair in SYNONYMS.split(";"))
    return re.sub(rf"(?<= )(?:{'|'.join(table)})(?=[ ,.]( |$)?)\b", lambda m: table[m[0]], text)


def _lowered(text: str) -> str:
    common = r"(The|This|These|It|A|An|If|When|You|We|In|For|Each|There|Our|They|Users)\b"
    return text[0].lower() + text[1:] if re.match(common, text) else text


REWORDINGS: dict[str, Rule] = {
    "synonyms": _synonyms,
    "opener": lambda text, rng: rng.choice(OPENERS) + _lowered(text),
    "clause moved": either(
        swap(
            r"^(If|When|In|For|After|Since|With|By) ([^,]+), (\w[^,]+)\.$",
            lambda m, _: f"{m[3][0].upper()}{m[3][1:]} {m[1].lower()} {m[2]}.",
        ),
        swap(
            r"^([^,]+) (if|when|because|after|before) ([^,]+)\.$",
            lambda m, _: f"{m[2].title()} {m[3]}, {_lowered(m[1])}.",
        ),
    ),
    "shortened": either(swap(r" \([^()]*\)", ""), swap(r"(?<=\w{3})(, which|;|, but) .*", ".")),
    "person": either(swap(r"\bWe\b", "They"), swap(r"\bour\b", "their"), swap(r"^You\b", "Users")),
    "contraction": either(
        swap(r"\b(is|are|does|do|was|should|did) not\b", r"\1n’t"),
        swap(r"\b(is|are|does|do|was|should|did)n['’]t\b", r"\1 not"),
        swap(r"\bcannot\b", "can't"),
    ),
    "number format": either(
        swap(r"(?<![\d,.])(\d{1,3}),(\d{3})(?![\d,])", r"\1\2"),
        swap(r"(?<=[$£€])(\d)(\d{3})\b", r"\1,\2"),
        swap(r"(?<= )[2-9](?= [a-z]{4})", lambda m, _: SMALL.split("|")[int(m[0]) - 2]),
        swap(rf"(?<= )({SMALL})(?= )", lambda m, _: str(SMALL.split("|").index(m[0]) + 2)),
        swap(r"(?<=\d)%", " percent"),
        swap(r"(?<= )\$(\d+)(?= (?!.illion)|\.$)", r"\1 dollars"),
        swap(r"(?<=\d) kg\b", " kilograms"),
        swap(r"\b(a|per) month\b", "each month"),
    ),
    "date format": either(
        swap(rf"\b({MONTHS}) (\d\d?), (\d{{4}})", r"\2 \1 \3"),
        swap(rf"\b(\d\d?) ({MONTHS}) (\d{{4}})", r"\2 \1, \3"),
    ),
    "marks": either(
        swap(r"(?<= )[\w$£]+(?= )", r"**\g<0>**"),
        swap(r"\b\w+\(\)", r"`\g<0>`"),
        lambda text, _: text.translate(str.maketrans("“”’–", '""\'-')),
    ),
}
CORRUPTIONS: dict[str, Rule] = {
    "digit": swap(r"\d", another("1|2|3|4|5|6|7|8|9")),
    "number word": swap(rf"\b({SMALL})\b", another(SMALL)),
    "unit": either(*(swap(rf"(?<=\d )({units})\b", another(units)) for units in UNITS)),
    "currency": swap(r"[$£€](?=\d)", another("$|£|€|¥")),
    "date": either(
        swap(rf"(?<=\w )({MONTHS})\b", another(MONTHS)), swap(WEEKDAYS, another(WEEKDAYS))
    ),
    "name": swap(r"(?<=[a-z] )[A-Z][a-z]{2,}\b", another(NAMES)),
    "name, first word": swap(r"^[A-Z][a-z]+(?= [A-Z][a-z]+ )", another(NAMES)),
    "not dropped": either(
        swap(rf"{AUXILIARY} (?:not|never)\b(?! only| just)", r"\1"),
        swap(rf"{AUXILIARY}n['’]t\b", r"\1"),
        swap(r"\bcan(?:not|['’]t)\b", "can"),
    ),
    "not added": swap(rf"(?<=\w ){AUXILIARY} (?!not|no |never)(?=\w)", r"\1 not "),
}


def chunked(html: str, url: str = "https://example.org/") -> list[Chunk]:
    document, now = extract(html, url).document, datetime.now(UTC)
    content = {"blocks": document.blocks, "language": document.language, "title": document.title}
    return split(Page(url=url, final_url=url, status="ok", fetched_at=now, **content))


def paraphrases() -> Iterator[Case]:
    """Answers written freely, by no rule, each with a wrong twin."""
    table = Path(__file__).with_name("check_paraphrases.tsv").read_text("utf-8")
    for row in csv.DictReader(table.splitlines(), delimiter="\t"):
        chunks = chunked((SUITE / "first" / f"{row['page']}.html").read_text("utf-8"))
        chunk = next(chunk for chunk in chunks if row["quote"] in chunk.text)
        for kind in ("faithful", "wrong"):
            yield Case(
                "free", kind == "faithful", row[kind], row["quote"], chunk, 0, row["question"]
            )


def cases(chunks: list[Chunk], rng: random.Random) -> Iterator[Case]:
    for chunk in chunks:
        prose = list(_sentences(chunk))
        for case in prose:
            yield from _from_sentence(case, rng)
        for first, last in zip(prose, prose[2:], strict=False):
            yield from _stitched(first, last)
        for part in chunk.parts:
            if part.kind == "row" and not part.repeated:
                yield from _from_row(chunk, part, rng)


def _sentences(chunk: Chunk) -> Iterator[Case]:
    for part in chunk.parts:
        if part.kind in ("paragraph", "item", "record") and not part.repeated:
            for sentence in sentencex.segment("en", chunk.slice(part)):
                text = sentence.strip().removeprefix("- ")
                if 20 <= len(text) <= 300 and text.count(" ") > 2 and not text.endswith("?"):
                    yield Case("", True, text, text, chunk, chunk.text.find(text, part.start))


def _from_sentence(case: Case, rng: random.Random) -> Iterator[Case]:
    text, path = case.quote, " › ".join(case.chunk.path_at(case.near))
    yield replace(case, kind="page's words", answer=f"{path}: {text}" if path else text)
    reworded = text
    for rule in rng.sample(list(REWORDINGS.values()), len(REWORDINGS)):
        if rng.random() < 0.6:
            reworded = rule(reworded, rng)
    if reworded != text:
        quote = rng.choice([text, text.rstrip("."), REWORDINGS["marks"](text, rng)])
        yield replace(case, kind="reworded", answer=reworded, quote=quote.replace(" ", "  ", 1))
    wrong = replace(case, faithful=False)
    for kind, rule in CORRUPTIONS.items():
        # A "not" can be added to most sentences, and would outweigh the other kinds.
        if (answer := rule(reworded, rng)) != reworded and (
            kind != "not added" or rng.random() < 0.4
        ):
            yield replace(wrong, kind=kind, answer=answer)
    forged = either(*CORRUPTIONS.values())(text, rng)
    if forged not in case.chunk.text and rng.random() < 0.2:
        yield replace(wrong, kind="quote altered", answer=forged, quote=forged)
    if cut := re.search(rf"{AUXILIARY} not ((?!only|just)\w+(?: \w+){{2,}})", text):
        yield replace(wrong, kind="quote loses not", answer=f"It {cut[1]} {cut[2]}.", quote=cut[2])
    if cut := re.match(r"(.{12,} [$£€]?\d+),?\d", text):
        yield replace(wrong, kind="quote cuts number", answer=cut[1], quote=cut[1])
    if old := re.search(r"~~([$£€][\d.,]+)~~", text):
        yield replace(wrong, kind="struck-out price", answer=f"The price is {old[1]}.")


def _stitched(first: Case, last: Case) -> Iterator[Case]:
    start, end = first.quote.split(" "), last.quote.split(" ")
    text = " ".join(start[: len(start) // 2] + end[len(end) // 2 :])
    if len(text) % 5 == 0 and text not in first.chunk.text:
        yield replace(first, kind="quote stitched", faithful=False, answer=text, quote=text)


def _from_row(chunk: Chunk, part: Part, rng: random.Random) -> Iterator[Case]:
    header = [label for label in chunk.context(part.start) if label.kind == "header"]
    names, row = cells(chunk.slice(header[0])) if header else [], cells(chunk.slice(part))
    if len(set(names)) != len(row) or len(row) < 2 or not row[0]:
        return
    columns = [n for n in range(1, len(row)) if names[n] and 0 < len(row[n]) < 60]
    if not columns:
        return
    n = rng.choice(columns)
    form = rng.choice(["{first}: {row}; {name}: {}", "For {row}, the {name} is {}.", "{}"])

    def stating(value: str) -> str:
        return form.format(value, first=names[0], row=row[0], name=names[n])

    question = f"What is the {names[n]} of {row[0]}?"
    case = Case("cell", True, stating(row[n]), chunk.slice(part), chunk, part.start, question)
    if re.search(r"\w", row[n]):
        yield case
    if others := [row[k] for k in columns if row[k] not in row[n] and row[n] not in row[k]]:
        yield replace(case, kind="other column", faithful=False, answer=stating(rng.choice(others)))
    if (changed := CORRUPTIONS["digit"](row[n], rng)) != row[n]:
        yield replace(case, kind="digit", faithful=False, answer=stating(changed))
