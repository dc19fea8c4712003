"""Whether a body is all there, where the transfer itself does not tell."""

import json
import re

from scrapemind.reading.http.response import ReadError, Response

_RANGE = re.compile(r"bytes[ =]+(\d{1,18})-(\d{1,18})/(\d{1,18}|\*)", re.IGNORECASE)
_ROOT = re.compile(r"\s*<\?xml.*?<([\w:.-]+)", re.DOTALL)
_DOCUMENT = re.compile(r"<(?:html|body)[\s>]", re.IGNORECASE)
_DOCUMENT_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_LINE_END = re.compile(r"(?:[\r\n>]|\D[.!?。])[ \t]*\Z")  # `21.` may have been `21.50`.
_HEAD, _TAIL = 2048, 8192


def is_first_part(response: Response) -> bool:
    """Whether the server sent only the start. Raises `ReadError` if it sent some other part."""
    span = _RANGE.match(response.headers.get("content-range", ""))
    if not response.ok or not (span or response.status == 206):
        return False
    if span and int(span[1]) == 0:
        return span[3] != str(int(span[2]) + 1)
    reason = "The server sent only a part of the page, which may lack its start. Try again later."
    raise ReadError("network", reason, http_status=response.status)


def looks_finished(response: Response, closed_cleanly: bool) -> bool:
    """For a body of no declared length, whose connection closes alike at its end and at a cut.

    A format with a closing mark must show it. Other text must end with a line or a sentence.
    """
    if b"%PDF-" in response.body[:_HEAD]:
        return b"%%EOF" in response.body[-_HEAD:]
    if b"\0" in response.body[:_HEAD] and not response.content_type.startswith("text/"):
        return closed_cleanly  # The reader of a binary format notices a missing end.
    head, tail = response.text[:_HEAD], response.text[-_TAIL:]
    if _DOCUMENT.search(head) and "plain" not in response.content_type:
        return bool(_DOCUMENT_END.search(tail))
    if root := _ROOT.match(head):
        return f"</{root[1]}" in tail or response.text.count("<") == 2
    if head.lstrip().startswith(("{", "[")) and _is_json(response.text):
        return True
    if response.content_type.endswith(("/json", "+json")):
        return False
    # robots.txt often lacks its last line break, and doubting it would bar the whole site.
    return closed_cleanly and bool(_LINE_END.search(tail) or response.url.endswith("/robots.txt"))


def _is_json(text: str) -> bool:
    try:
        json.loads(text, object_pairs_hook=lambda _: None)
    except (ValueError, RecursionError):
        return False
    return True
