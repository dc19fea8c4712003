"""What the local models share at run time: one copy of each in a process, and the cores."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any, Literal, TypeVar

from scrapemind.models.local import hub
from scrapemind.models.registry import ModelSpec
from scrapemind.progress import Progress
from scrapemind.settings import Settings

T = TypeVar("T")
_MAX_THREADS = 8  # These models are too small to gain from more.

_loaded: dict[Path, tuple[object, Any]] = {}
_loading: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def load(
    model: ModelSpec,
    family: Literal["bert", "t5"],
    start: Callable[..., T],
    settings: Settings,
    progress: Progress,
    *options: object,
) -> T:
    """`start` the model from its folder, once for all that ask for it with the same options."""

    def convert(source: Path, target: Path) -> None:
        from scrapemind.models.local import convert

        {"bert": convert.bert, "t5": convert.t5}[family](source, target)

    key = settings.model_cache / model.name
    with _loading[key]:
        if key not in _loaded or _loaded[key][0] != options:
            _loaded.pop(key, None)  # Two copies would not fit in the memory that we promise.
            _loaded[key] = options, start(hub.obtain(model, convert, settings, progress), *options)
        running: T = _loaded[key][1]
    return running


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
