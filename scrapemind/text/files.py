"""The text of a file that a person has written or saved."""

import codecs
import io
import re
from pathlib import Path

from scrapemind.errors import UsageError

MAX_BYTES = 20_000_000


def text_of(file: Path | bytes) -> str:
    """With no byte order mark, and a line feed at the end of each line."""
    try:
        with file.open("rb") if isinstance(file, Path) else io.BytesIO(file) as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{file!s} cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"The file is over {MAX_BYTES // 10**6} MB. Split it into several.")
    try:
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 with no mark passes for UTF-8.
        raise UsageError("The file is not UTF-8 text. Save it as “CSV UTF-8”, or as text in UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
