"""Text in pictures, with the `ocr` extra. Its models come inside the RapidOCR package."""

import io
import threading
from functools import cache
from statistics import median
from typing import Any

from scrapemind.page import Block, Page
from scrapemind.progress import Progress
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats.pdf.geometry import PdfPage, TextLine
from scrapemind.reading.formats.pdf.layout import blocks_of
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

HOW = 'To read it, install the extra (pip install ".[ocr]" in the clone) and use --ocr.'

_Box = tuple[float, ...]
"""Left, top, right and bottom."""

_WIDEST = 2000
_lock = threading.Lock()


def read_picture(page: Page, data: bytes, settings: Settings, _progress: Progress) -> None:
    if not settings.ocr:
        raise ReadError("needs_extra", outcome.arrived(page, "an image", HOW))
    page.blocks = read_image(data)
    outcome.mark_recognised(page)


def read_image(data: bytes, smallest: int = 0) -> list[Block]:
    """The text of a picture that has at least `smallest` pixels."""
    blocks = blocks_of([PdfPage(lines_in(data, smallest))])
    for block in blocks:
        block.anchor = ""
    return blocks


def lines_in(data: bytes, smallest: int = 0) -> list[TextLine]:
    try:
        engine = _engine()
    except ImportError:
        raise ReadError("needs_extra", f"The ocr extra is missing. {HOW}") from None
    picture = _opened(data)
    if picture.width * picture.height < smallest:
        return []
    with _lock:
        found = _recognised(engine, picture)
    if not found:
        return []
    usual = median(bottom - top for _, (_, top, _, bottom) in found)
    lines = []
    for text, (left, top, right, bottom) in found:
        # A box's height varies with its letters and its slant, so it says little of the type.
        is_large = bottom - top > 1.4 * usual and len(text) < 40
        size = max(usual, 1) * (1.5 if is_large else 1)
        lines.append(TextLine(text.strip(), left, right, -(top + bottom) / 2, size))
    return [line for line in lines if line.text]


def _recognised(engine: Any, picture: Any) -> list[tuple[str, _Box]]:
    """Boxes that overlap on a line are read again as one, or `135` would come out as `1 135 5`."""
    result = engine(picture, use_det=True, use_cls=True)
    if not result.txts:
        return []
    found: list[tuple[str, _Box]] = []
    for text, corners in zip(result.txts, result.boxes, strict=True):
        box = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        while found and _overlap(found[-1][1], box):
            other = found.pop()[1]
            text, box = "", (*map(min, other[:2], box[:2]), *map(max, other[2:], box[2:]))
        found.append((text, box))
    return [
        (text or "".join(engine(picture.crop(box), use_det=False, use_cls=False).txts or ()), box)
        for text, box in found
    ]


def _overlap(one: _Box, other: _Box) -> bool:
    across = min(one[2], other[2]) - max(one[0], other[0])
    down = min(one[3], other[3]) - max(one[1], other[1])
    return across > 0 and down > 0.6 * max(one[3] - one[1], other[3] - other[1])


def _opened(data: bytes) -> Any:
    from PIL import Image, ImageOps

    too_large = f"The image has more than {limits.IMAGE_PIXELS:,} pixels. Try a smaller copy."
    try:
        opened = Image.open(
            io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "TIFF", "AVIF", "BMP"]
        )
        if opened.width * opened.height > limits.IMAGE_PIXELS:
            raise ReadError("limit", too_large)
        opened.thumbnail((_WIDEST, 2 * _WIDEST))
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise ReadError("limit", too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise ReadError("unsupported", "The image cannot be opened. Try it as a PNG.") from None
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    from scrapemind.models.local.runtime import cores

    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    return RapidOCR(params={"Global.log_level": "critical", threads: cores()})
