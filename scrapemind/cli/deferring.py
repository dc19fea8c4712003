"""Put off imports that our libraries make for features we never use: half a second of a question.

Only the modules listed here are affected, and only in the command's own process. A name that one
of them does use is imported at that moment.
"""

import builtins
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, SimpleNamespace
from typing import Any

_DEFERRED = {
    "chromadb": {"chromadb.api.async_client"},
    "chromadb.auth.token_authn": {"yaml"},
    "chromadb.telemetry.opentelemetry": {
        "opentelemetry.exporter.otlp.proto.grpc.trace_exporter",
        "opentelemetry.sdk.resources",
        "opentelemetry.sdk.trace",
        "opentelemetry.sdk.trace.export",
    },
    "chromadb.utils.embedding_functions.schemas.schema_utils": {"jsonschema"},
    "httpx": {"_main"},
    "langchain_community.document_loaders.web_base": {"aiohttp", "requests"},
    "langchain_core.document_loaders.base": {
        "langchain_core.runnables",
        "langchain_text_splitters",
    },
}


def defer_unused_imports() -> None:
    sys.meta_path.insert(0, _DeferringFinder())


class _DeferringFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _DEFERRED else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _DeferringLoader(name, spec.loader.path)
        return spec


class _DeferringLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        super().exec_module(module)

    def _import(self, name: str, *rest: Any) -> object:
        """`rest` is as for `__import__`: globals, locals, the names after `import`, and level."""
        if name not in _DEFERRED[self.name]:
            return __import__(name, *rest)
        module = _Deferred(lambda: __import__(name, *rest))

        def member(wanted: str) -> _Deferred:
            return _Deferred(lambda: getattr(module, wanted))

        return SimpleNamespace(**{one: member(one) for one in rest[2]}) if rest[2] else module


class _Deferred:
    """Stands for a module, or for a class or function in one."""

    def __init__(self, load: Callable[[], Any]) -> None:
        self._load = load

    def __getattr__(self, name: str) -> Any:
        return getattr(self._load(), name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._load()(*args, **kwargs)
