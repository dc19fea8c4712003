"""The record of vectors. A text is embedded once by each model, whichever pages hold it."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from scrapemind.store.collection import PASSAGES, View
from scrapemind.store.database import Database
from scrapemind.store.versions import UNNEEDED

if TYPE_CHECKING:
    from scrapemind.models.embedder import Embedder, Vectors

LISTED = "(SELECT value FROM json_each(:hashes))"


def hash_column(embedder: "Embedder") -> str:
    return "p.chunk_hash" if embedder.remote else "p.hash"


def _exists(embedder: "Embedder") -> str:
    return f"EXISTS (SELECT 1 FROM vectors WHERE hash = {hash_column(embedder)} AND embedder = :e)"


def census(db: Database, view: View, embedder: "Embedder") -> tuple[list[int], bool]:
    """The hashes of the texts in view that have a vector, and whether any text has none."""
    rows = dict(
        db.rows(
            f"""SELECT {hash_column(embedder)}, {_exists(embedder)}
                FROM {PASSAGES} WHERE {view.where}""",
            view.values(e=embedder.name),
        )
    )
    return [digest for digest, made in rows.items() if made], not all(rows.values())


def lacking(db: Database, view: View, embedder: "Embedder") -> dict[int, str]:
    """The chunks in view that lack a vector, each with its page's URL."""
    sql = f"""SELECT DISTINCT p.chunk, g.url FROM {PASSAGES}
              WHERE {view.where} AND NOT {_exists(embedder)} ORDER BY 1"""
    return dict(db.rows(sql, view.values(e=embedder.name)))


def known(db: Database, embedder: "Embedder", hashes: Iterable[int]) -> set[int]:
    sql = f"SELECT hash FROM vectors WHERE hash IN {LISTED} AND embedder = :e"
    return set(db.column(sql, {"hashes": json.dumps(list(hashes)), "e": embedder.name}))


def read(db: Database, embedder: "Embedder", hashes: Sequence[int]) -> tuple[list[int], "Vectors"]:
    """Those of the hashes that have a vector, and a row for each."""
    import numpy as np

    rows = db.rows(
        f"SELECT hash, vector FROM vectors WHERE hash IN {LISTED} AND embedder = :e ORDER BY rowid",
        {"hashes": json.dumps(hashes), "e": embedder.name},
    )
    flat = np.frombuffer(b"".join(vector for _, vector in rows), "<f4")
    return [digest for digest, _ in rows], flat.reshape(len(rows), -1 if rows else 0)


def keep(db: Database, embedder: "Embedder", hashes: Sequence[int], matrix: "Vectors") -> None:
    """Save vectors, except those whose text was forgotten while they were being made."""
    db.run_many(
        f"""INSERT OR IGNORE INTO vectors
            SELECT * FROM (SELECT ? AS hash, ?, ?) AS vectors WHERE NOT ({UNNEEDED})""",
        (
            (digest, embedder.name, vector.tobytes())
            for digest, vector in zip(hashes, matrix.astype("<f4"), strict=True)
        ),
    )
