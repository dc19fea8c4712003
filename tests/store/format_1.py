"""Write the store that `test_format.py` opens: `python -m tests.store.format_1`.

Once a format is released, its store stays as it is, and later code must still read it.
"""

import gzip
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from scrapemind.settings import Settings
from scrapemind.store import Store, forget
from tests.support.stored import PAGE, SITE, URL, index, page_of

FIXTURE = Path(__file__).with_name("format_1.sqlite3.gz")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=home)
        with Store(settings) as store:
            for month, price in ((3, 5), (4, 6)):
                at = datetime(2024, month, 1, tzinfo=UTC)
                index(store, PAGE, page_of(f"Tea costs {price}.", fetched_at=at))
            for name in ("milk", "wages"):
                index(
                    store, SITE, page_of(f"All about {name}.", url=f"{URL}/{name}", fetched_at=at)
                )
        forget(f"{URL}/wages", settings=settings)
        FIXTURE.write_bytes(gzip.compress(Path(home, "store.sqlite3").read_bytes(), mtime=0))
