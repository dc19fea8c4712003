"""Whether the `-wal` file beside a database belongs to it.

SQLite applies any log that it finds. One that a killed process left would so be applied to a backup
that was put back afterwards, and ruin it. So each of our transactions counts itself in the file's
header, where it shows in the log too. A log that starts beyond the file's count is another file's.
"""

import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

COUNTER = "application_id"
"""The one field of the header, besides the format, that SQLite leaves to its user."""

# See "The Write-Ahead Log" and "The Database Header" in https://sqlite.org/fileformat2.html
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # The size of a page, and the log's salt.
_FRAME = struct.Struct(">I4x8s8x68xi")  # A page's number, the salt, and on page 1 the counter.
_FRAME_HEADER_BYTES = 24


def is_foreign(database: Path) -> bool:
    """The log is read first and the count only grows, so a writer at work cannot mislead this."""
    if (first := _first_count(Path(f"{database}-wal"))) is None:
        return False
    alone = f"{database.absolute().as_uri()}?immutable=1"
    # A file that cannot be read alone was cut off while taking in its log, and needs it.
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(alone, uri=True)) as connection:
        return bool(connection.execute(f"PRAGMA {COUNTER}").fetchone()[0] < first - 1)
    return False


def remove(database: Path) -> None:
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def _first_count(log: Path) -> int | None:
    with suppress(FileNotFoundError, struct.error), log.open("rb", buffering=0) as file:
        page_size, salt = _LOG_HEADER.unpack(file.read(_LOG_HEADER.size))
        while page_size >= _FRAME.size:
            page, frame_salt, count = _FRAME.unpack(file.read(_FRAME.size))
            if frame_salt != salt:  # The rest is left from an earlier round.
                break
            if page == 1:
                return int(count)
            file.seek(_FRAME_HEADER_BYTES + page_size - _FRAME.size, 1)
    return None
