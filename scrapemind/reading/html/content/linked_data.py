"""Read the facts that a page states in JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from scrapemind.reading.html.parse.inline import plain
from scrapemind.reading.html.parse.tree import Tree

Thing = dict[str, Any]

_LABELS = {
    "author": "Author",
    "datePublished": "Published",
    "dateModified": "Updated",
    "brand": "Brand",
    "sku": "SKU",
    "offers": "Price",
    "aggregateRating": "Rating",
    "telephone": "Phone",
    "email": "Email",
    "address": "Address",
    "openingHours": "Opening hours",
    "openingHoursSpecification": "Opening hours",
    "startDate": "Starts",
    "endDate": "Ends",
    "location": "Location",
    "prepTime": "Preparation time",
    "cookTime": "Cooking time",
    "totalTime": "Total time",
    "recipeYield": "Yield",
    "acceptedAnswer": "Answer",
}
# How to say a nested thing: each phrase is used if the thing has all the fields in it.
_PHRASES = (
    "{price}", "{lowPrice} to {highPrice}", "{priceCurrency}", "({availability})",
    "{ratingValue}", "out of {bestRating}", "from {reviewCount} reviews",
    "{streetAddress},", "{addressLocality}", "{addressRegion}", "{postalCode}",
    "{dayOfWeek} {opens} to {closes}", "{text}",
)  # fmt: skip
_FIELD = re.compile(r"{(\w+)}")
_NESTED = ("@graph", "mainEntity", "contactPoint", "hasVariant")
_MAX_THINGS = 200


def things_in(tree: Tree) -> list[Thing]:
    """The things that the page is about, without those that it only refers to."""
    queue: list[Any] = []
    for script in tree.tags("script"):
        if "ld+json" not in script.attrs.sget("type").lower():
            continue
        try:
            queue.append(json.loads(script.text(), strict=False, parse_float=str, parse_int=str))
        except (ValueError, RecursionError):
            continue  # Broken JSON-LD is common, and browsers ignore it too.
    things = []
    for value in queue:
        if isinstance(value, list):
            queue += value
        elif isinstance(value, dict):
            things.append(value)
            queue += (value[key] for key in _NESTED if key in value)
    return things[:_MAX_THINGS]


def article_paragraphs(things: list[Thing]) -> list[str]:
    bodies = [body for thing in things if isinstance(body := thing.get("articleBody"), str)]
    return paragraphs_of(max(bodies, key=len, default=""))


def paragraphs_of(body: str) -> list[str]:
    """Of a string that may be plain text or HTML."""
    pieces = re.split(r"\n|</p>|<br ?/?>", body)
    return [text for piece in pieces if (text := said(piece))]


def facts(things: list[Thing], page_text: str) -> Iterator[str]:
    """A short line for each fact that the page's own text does not already state."""
    shown, seen = _squeezed(page_text) if things else "", set()
    for thing in things:
        name = said(thing.get("name"))
        for key in (key for key in _LABELS if key in thing):
            value = said(thing[key])
            core = value.partition(" ")[0].removesuffix(".00") if key == "offers" else value[:80]
            if value and (key, value) not in seen and _squeezed(core) not in shown:
                seen.add((key, value))
                subject = f"{name} · " if name and "date" not in key and key != "author" else ""
                yield f"{subject}{_LABELS[key]}: {value}"


def _squeezed(text: str) -> str:
    return text.lower().replace(" ", "").replace(",", "").replace("-", "").replace("\n", "")


def said(value: object, depth: int = 0) -> str:
    """A value in words."""
    if isinstance(value, str):
        return _words(value)
    if isinstance(value, list) and depth < 4:
        parts = dict.fromkeys(said(item, depth + 1) for item in value[:10])
        return "; ".join(filter(None, parts))
    if not isinstance(value, dict) or depth >= 4:
        return ""
    phrases = []
    for phrase in _PHRASES:
        fields = {name: said(value.get(name), depth + 1) for name in _FIELD.findall(phrase)}
        if all(fields.values()):
            phrases.append(phrase.format_map(fields))
    if "priceCurrency" in value and not any(map(str.isdigit, "".join(phrases))):
        return ""
    name = said(value.get("name"), depth + 1)
    return " ".join(filter(None, [*phrases, name, said(value.get("address"), depth + 1)]))


def _words(text: str) -> str:
    if term := re.fullmatch(r"https?://schema\.org/(\w+)", text):
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", term[1])
    if time := re.fullmatch(r"PT(?:(\d+)H)?(?:(\d+)M)?", text):
        return " ".join(
            f"{n} {unit}" for n, unit in zip(time.groups(), ("h", "min"), strict=True) if n
        )
    if date := re.fullmatch(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)\S*", text):
        return date[1] if date[2] == "00:00" else f"{date[1]} {date[2]}"
    text = html.unescape(re.sub(r"</?[a-z][^<>]*>", " ", text))
    return plain(text.encode(errors="ignore").decode()).strip(", ")
