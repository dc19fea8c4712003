"""What a page embeds: caption tracks always, and on request its pictures and recordings."""

import logging
from collections.abc import Callable
from dataclasses import replace

from scrapemind import urls
from scrapemind.page import Block, Media, Page
from scrapemind.progress import Progress
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats import ocr, speech
from scrapemind.reading.formats.captions import read_captions
from scrapemind.reading.http.response import ReadError, Response, strictest
from scrapemind.settings import Settings

log = logging.getLogger(__name__)

_TITLES = {"captions": "Captions", "image": "Text in an image"}
_LARGE_IMAGE = 200 * 200


def media_to_read(page: Page, settings: Settings) -> list[Media]:
    """Those of the page's media that hold words which the page itself does not."""
    kinds = [media.kind for media in page.media]
    # A recording's tracks follow it.
    captioned = {n - 1 for n, kind in enumerate(kinds) if kind == "captions"}
    return [
        media
        for n, media in enumerate(page.media)
        if media.kind == "captions"
        or (media.kind == "image" and settings.ocr and not media.label)
        or (media.kind in ("audio", "video") and settings.transcribe and n not in captioned)
    ]


def read_media(
    page: Page, fetch: Callable[[str], Response], settings: Settings, progress: Progress
) -> None:
    """Add a section to `page` for each. If one is out of reach, the page is partial."""
    wanted = media_to_read(page, settings)
    faults = []
    if len(wanted) > limits.MEDIA_FILES:
        faults.append(ReadError("limit", f"Only the first {limits.MEDIA_FILES} are read."))
    for media in wanted[: limits.MEDIA_FILES]:
        try:
            response = fetch(media.url)
            page.access = strictest(page.access, response.access)
            words = _words(media, response, settings, progress)
            page.blocks += _section(page, media, words)
            if words and media.kind != "captions":
                outcome.mark_recognised(page)
        except ReadError as error:
            log.info(
                "%s was not read: %s",
                urls.without_secrets(media.url),
                urls.text_without_secrets(str(error)),
            )
            if error.problem not in ("limit", "unsupported"):  # Those stay as metadata.
                faults.append(error)
    if faults:
        reason = f"Captions or media in it could not be read. {faults[0]}"
        outcome.mark_partial(page, faults[0].problem, reason)


def _words(media: Media, response: Response, settings: Settings, progress: Progress) -> list[Block]:
    if not response.ok or response.cut_short:
        cause = f"answered HTTP {response.status}" if not response.ok else "was cut short"
        raise ReadError("http", f"{media.url} {cause}.")
    if media.kind == "captions":
        return read_captions(response.text).blocks
    if media.kind == "image":
        return ocr.read_image(response.body, smallest=_LARGE_IMAGE)
    return speech.transcribe(response.body, settings, progress)


def _section(page: Page, media: Media, blocks: list[Block]) -> list[Block]:
    if not blocks:
        return []
    title = _TITLES.get(media.kind, "Transcript") + (f": {media.label}" if media.label else "")
    level = 2 if any(block.kind == "heading" for block in page.blocks) else 1
    inner = (replace(b, kind="paragraph", level=0) if b.kind == "heading" else b for b in blocks)
    section = [Block("heading", title, level=level), *inner]
    return [block.at(_recording(page, media)) for block in section]


def _recording(page: Page, media: Media) -> str:
    """The URL at which a time in these words can be played. A recording's tracks follow it."""
    so_far = reversed(page.media[: page.media.index(media) + 1])
    source = next((one for one in so_far if one.kind != "captions"), media)
    return source.url if source.kind in ("audio", "video") else ""
