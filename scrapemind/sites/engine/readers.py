"""The page readers of one run, kept so that connections, cookies and the browser are reused."""

import threading

from scrapemind.reading.reader import PageReader
from scrapemind.settings import Settings

_KEPT_RUNS = 8


class RunReaders:
    """The run owns these. Sent to a worker process, they become that worker's own for the run."""

    def __init__(self, run_id: str, settings: Settings, typed_urls: list[str]) -> None:
        self.run_id, self.settings, self._typed_urls = run_id, settings, typed_urls
        self._open: dict[bool, PageReader] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return _on_worker, (self.run_id, self.settings, self._typed_urls)

    def get(self, *, slow: bool = False) -> PageReader:
        """Only the `slow` reader runs OCR and transcription."""
        settings = self.settings
        if not (slow := slow and (settings.ocr or settings.transcribe)):
            settings = settings.model_copy(update={"ocr": False, "transcribe": False})
        with self._lock:
            if slow not in self._open:
                self._open[slow] = PageReader(settings, self._typed_urls, retry=False)
            return self._open[slow]

    def close(self) -> None:
        with self._lock:
            finished, self._open = self._open, {}
        for reader in finished.values():
            reader.close()


# A pool gives its tasks no object that lasts from one to the next, so a worker's are kept here.
_worker_runs: dict[str, RunReaders] = {}
_worker_lock = threading.Lock()


def _on_worker(run_id: str, settings: Settings, typed_urls: list[str]) -> RunReaders:
    with _worker_lock:
        readers = _worker_runs.pop(run_id, None) or RunReaders(run_id, settings, typed_urls)
        _worker_runs[run_id] = readers
        if len(_worker_runs) > _KEPT_RUNS:  # Left by coordinators that were killed.
            _worker_runs.pop(next(iter(_worker_runs))).close()
        return readers


def close_on_worker(run_id: str | None = None) -> None:
    """Close this worker's readers for one run, or for all."""
    with _worker_lock:
        finished = [_worker_runs.pop(key) for key in list(_worker_runs) if run_id in (key, None)]
    for readers in finished:
        readers.close()
