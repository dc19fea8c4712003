"""Tell whether a folder's files are still as we wrote them."""

import hashlib
import json
from pathlib import Path

_SEAL = "seal.json"


def seal(folder: Path) -> None:
    files = {file.name: (_stamp(file), sha256(file)) for file in folder.iterdir()}
    (folder / _SEAL).write_text(json.dumps(files))


def is_intact(folder: Path) -> bool:
    """Only a file that was touched since the folder was sealed is read whole."""
    try:
        files = json.loads((folder / _SEAL).read_bytes())
        return all(
            _stamp(folder / name) == stamp or sha256(folder / name) == digest
            for name, (stamp, digest) in files.items()
        )
    except (OSError, ValueError):
        return False


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _stamp(file: Path) -> str:
    facts = file.stat()
    return f"{facts.st_size}/{facts.st_mtime_ns}"
