"""SQL stays in the store, and Chroma's insides stay in one module that notices when they change."""

import re
import struct
from pathlib import Path

import numpy as np
from chromadb.api.client import Client

import scrapemind
from scrapemind.store.index import chroma_folder

PACKAGE = Path(scrapemind.__file__).parent


def modules_matching(pattern):
    return {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if re.search(pattern, path.read_text("utf-8"))
    }


def test_only_the_store_touches_its_database():
    found = modules_matching(
        r"\.db\b|\bsqlite3\b|store\.database\b|store import .*\bdatabase\b"
        r"|\b(SELECT .+ FROM|(INSERT|REPLACE) INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA) "
    )
    assert {name.partition("/")[0] for name in found} == {"store"}


def test_one_module_knows_the_insides_of_chroma():
    found = modules_matching(r"_identifier_to_|header\.bin|length\.bin|data_level0|chroma\.sqlite3")
    assert found == {"store/index/chroma_folder.py"}


def test_chroma_lays_out_its_files_and_clients_as_we_assume(tmp_path):
    folder = chroma_folder.ChromaFolder(tmp_path, "page-00")
    matrix = np.eye(8, dtype="<f4")[:5]
    with folder.client() as client:
        assert str(folder.path) in Client._identifier_to_system
        assert str(folder.path) in Client._identifier_to_refcount
        configuration = {"hnsw": {"space": "cosine", "sync_threshold": 2, "batch_size": 2}}
        made = client.create_collection(
            "test", configuration=configuration, embedding_function=None
        )
        made.add(list("abcde"), matrix)

    (graph,) = (path for path in folder.path.iterdir() if path.is_dir())
    assert {path.name for path in folder.path.iterdir()} == {"chroma.sqlite3", "seal", graph.name}
    # A new file may hold uninitialised memory too.
    assert {path.name for path in graph.iterdir()} == {
        "data_level0.bin",
        "header.bin",
        "index_metadata.pickle",
        "length.bin",
        "link_lists.bin",
    }
    version, _, _, count, width = struct.unpack_from("=iQQQQ", (graph / "header.bin").read_bytes())
    assert (version, count) == (1, len(matrix))
    data = (graph / "data_level0.bin").read_bytes()
    # Each element of the graph ends with its vector and an 8-byte label.
    ends = range(width - 8, count * width, width)
    assert {data[end - matrix[0].nbytes : end] for end in ends} == {v.tobytes() for v in matrix}
    assert not any(data[count * width :])
