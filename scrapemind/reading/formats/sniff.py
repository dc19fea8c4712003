"""What kind of thing a reply holds. Its first bytes outrank its label, which is often wrong."""

import re
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import urlsplit

from scrapemind.reading.http.response import Response

Format = Literal["html", "pdf", "text", "markdown", "json", "captions", "image", "recording"]

_VAGUE = re.compile(r"|text/plain|.*(octet-stream|download|unknown|binary)|\*/\*")
_BY_TYPE: dict[str, Format] = {
    r"text/html|application/xhtml\+xml": "html",
    r"text/(x-)?markdown": "markdown",
    r".*[/+]json": "json",
    r"text/(vtt|srt)|application/x-subrip": "captions",
}
_BY_SUFFIX: dict[str, Format] = {".md": "markdown", ".markdown": "markdown", ".json": "json"}
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*", re.DOTALL)
_RECORDING = re.compile(rb"ID3[\2-\4]|OggS\0|fLaC|RIFF....WAVE|\x1aE\xdf\xa3|\0...ftyp", re.DOTALL)
_MARKUP = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|script|div|p|h1|table)\b",
    re.IGNORECASE,
)
_CAPTIONS = re.compile(r"\s*(WEBVTT\b|\d+\s+[\d:,.]+ *--> *\d)")


def format_of(response: Response) -> Format | None:
    """None if there is no reading it."""
    label, head = response.content_type, response.body[:1024]
    if head.lstrip().startswith(b"%PDF-") or ("pdf" in label and b"%PDF-" in head):
        return "pdf"
    if _IMAGE.match(head) or (label.startswith("image/") and "svg" not in label):
        return "image"
    if _RECORDING.match(head) or label.startswith(("audio/", "video/")):
        return "recording"
    labelled = next((kind for name, kind in _BY_TYPE.items() if re.fullmatch(name, label)), None)
    is_text = label.startswith("text/") or label.endswith(("xml", "yaml", "script", "json", "pdf"))
    if not (labelled or is_text or _VAGUE.fullmatch(label)):
        return None
    opening = response.text[:1024]
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", opening)) > len(opening) / 50:
        return None
    return labelled or _unlabelled(response, opening)


def _unlabelled(response: Response, opening: str) -> Format:
    suffix = PurePosixPath(urlsplit(response.url).path).suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if _CAPTIONS.match(opening):
        return "captions"
    if not response.content_type.startswith("text/") and _MARKUP.match(opening):
        return "html"
    return "json" if opening.lstrip().startswith(("{", "[")) else "text"
