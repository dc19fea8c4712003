"""Text in pictures, with the `ocr` extra. Its models come inside the RapidOCR package."""

import io
import threading
from functools import cache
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
    return [
        # A box's height varies with its letters, so only a much taller one is larger type.
        Line(
            text,
            left,
            right,
            -(top + bottom) / 2,
            usual * (1.5 if bottom - top > 1.4 * usual else 1),
        )
        for text, (left, top, right, bottom) in zip(result.txts, boxes, strict=True)
        if text.strip()
    ]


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
