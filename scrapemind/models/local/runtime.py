"""What the local models share at run time: one copy of each in a process, and the cores."""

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
from scrapemind.models.registry import MULTILINGUAL_RERANKER, ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

T = TypeVar("T")
_MAX_THREADS = 8  # These models are too small to gain from more.

_running: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_kept: dict[str, object] = {}
"""By its place, each model that stays in memory when nobody is using it."""
_locks: defaultdict[str, threading.RLock] = defaultdict(threading.RLock)


def load(
    model: ModelSpec,
    family: Literal["bert", "t5"],
    start: Callable[..., T],
    settings: Settings,
    progress: Progress,
    *options: object,
) -> T:
    """`start` the model from its folder, once for all that ask for it with the same options.

    The reader and the multilingual reranker do not both fit in the memory that we promise. They
    serve different languages, so they take turns in one place.
    """

    def convert(source: Path, target: Path) -> None:
        from scrapemind.models.local import convert

        {"bert": convert.bert, "t5": convert.t5}[family](source, target)

    key = settings.model_cache, model.name, *options
    place = "reader" if family == "t5" or model == MULTILINGUAL_RERANKER else model.name
    with _locks[model.name]:
        running: T | None = _running.get(key)
        if running is None:
            folder = hub.obtain(model, convert, settings, progress)
            with _locks[place]:
                _kept.pop(place, None)
                running = _kept[place] = _running[key] = start(folder, *options)
        _kept[place] = running
    return running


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
