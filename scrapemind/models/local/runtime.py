"""What the local models share at run time: one copy of each in a process, and the cores."""

import ctypes
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any, Literal, TypeVar
from weakref import WeakValueDictionary

from scrapemind.models.local import hub
from scrapemind.models.registry import MULTILINGUAL_EMBEDDER, MULTILINGUAL_RERANKER, ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

T = TypeVar("T")
_MAX_THREADS = 8  # These models are too small to gain from more.

_running: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_kept: dict[str, object] = {}
"""By its place, each model that stays in memory when nobody is using it."""
_obtaining: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_placing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def load(
    model: ModelSpec,
    family: Literal["bert", "t5", "granite"],
    start: Callable[..., T],
    settings: Settings,
    progress: Progress,
    *options: object,
) -> T:
    """`start` the model from its folder, once for all that ask for it with the same options.

    The reader and the multilingual models do not all fit in the memory that we promise, so it
    takes turns with their reranker in one place. Their embedder comes back if it is still needed.
    """

    def convert(source: Path, target: Path) -> None:
        from scrapemind.models.local import convert, granite

        {"bert": convert.bert, "t5": convert.t5, "granite": granite.convert}[family](source, target)

    key = settings.model_cache, model.name, *options
    place = "reader" if family == "t5" or model == MULTILINGUAL_RERANKER else model.name
    with _obtaining[model.name]:
        running: T | None = _running.get(key)
        if running is None:
            folder = hub.obtain(model, convert, settings, progress)
            with _placing[place]:
                _kept.pop(place, None)
                if family == "t5":
                    _kept.pop(MULTILINGUAL_EMBEDDER.name, None)
                return_freed_memory()
                running = _kept[place] = _running[key] = start(folder, *options)
                return_freed_memory()
        _kept[place] = running
    return running


def release(*models: ModelSpec) -> None:
    """Give back the memory of those that are not in use. Each is loaded again when next needed."""
    names = {model.name for model in models}
    unwanted = {id(running) for key, running in _running.copy().items() if key[1] in names}
    for place in [place for place, kept in _kept.copy().items() if id(kept) in unwanted]:
        _kept.pop(place, None)
    return_freed_memory()


def return_freed_memory() -> None:
    """glibc would keep it for the thread that had it, which may never need it again."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def has_loaded() -> bool:
    return bool(_kept)


def cores() -> int:
    """The cores that this process can really use: more threads than that only spin."""
    limits = [_MAX_THREADS, os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    with suppress(OSError, ValueError):  # A container's share; "max" if there is none.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        limits.append(ceil(int(quota) / int(period)))
    with suppress(KeyError, ValueError):
        limits.append(int(os.environ["OMP_NUM_THREADS"]))
    return max(min(limits), 1)
