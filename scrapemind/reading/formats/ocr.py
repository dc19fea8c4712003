"""Text in pictures, with the `ocr` extra. Its models come inside the RapidOCR package."""

import io
import threading
from functools import cache
from itertools import groupby
from statistics import median
from typing import Any

from scrapemind.page import Block
from scrapemind.reading import limits
from scrapemind.reading.formats.pdf.layout import blocks_of
from scrapemind.reading.formats.pdf.sheet import Line, Sheet
from scrapemind.reading.response import ReadError

HOW = "To read it, install the extra (pip install 'scrapemind[ocr]') and use --ocr."

_WIDEST = 2000
_lock = threading.Lock()


def read_image(data: bytes, smallest: int = 0) -> list[Block]:
    """The text of a picture that has at least `smallest` pixels."""
    blocks = blocks_of([Sheet(lines_in(data, smallest))])
    for block in blocks:
        block.anchor = ""
    return blocks


def lines_in(data: bytes, smallest: int = 0) -> list[Line]:
    try:
        engine = _engine()
    except ImportError:
        raise ReadError("needs_extra", f"The ocr extra is missing. {HOW}") from None
    picture = _opened(data)
    if picture.width * picture.height < smallest:
        return []
    with _lock:
        result = engine(picture)
    if not result.txts:
        return []
    boxes = [(*box.min(axis=0).tolist(), *box.max(axis=0).tolist()) for box in result.boxes]
    usual = median(bottom - top for _, top, _, bottom in boxes)
    lines = []
    for text, (left, top, right, bottom) in zip(result.txts, boxes, strict=True):
        # A box's height varies with its letters and its slant, so it says little of the type.
        is_large = bottom - top > 1.4 * usual and len(text) < 40
        size = max(usual, 1) * (1.5 if is_large else 1)
        lines.append(Line(text.strip(), left, right, -(top + bottom) / 2, size))
    return _by_column([line for line in lines if line.text])


def _by_column(lines: list[Line]) -> list[Line]:
    """OCR reads straight across. Two columns of prose are put one after the other."""
    if not lines:
        return []
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    middle, ordered = (left + right) / 2, []
    for _, run in groupby(lines, lambda line: line.left < middle < line.right):
        band = list(run)
        if median(line.right - line.left for line in band) > 0.35 * (right - left):
            band.sort(key=lambda line: line.left > middle)
        ordered += band
    return ordered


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

    from scrapemind.models.runtime import cores

    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    return RapidOCR(params={"Global.log_level": "critical", threads: cores()})
