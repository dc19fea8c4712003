"""Choose the embedder for a page or a site."""

from collections.abc import Iterable, Mapping

from scrapemind.models.embedder import Embedder
from scrapemind.models.local import hub
from scrapemind.models.local.encoders import LocalEmbedder
from scrapemind.models.registry import ModelSpec, local_embedder
from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings

_FOREIGN_SHARE = 0.1  # A few stray pages do not make an English site multilingual.

Languages = Mapping[str, float] | Iterable[str]


def embedder_for(settings: Settings, languages: Languages, progress: Progress = silent) -> Embedder:
    """`languages` are those of the text to be searched, with their shares if there are several."""
    if model := _local_model(settings, languages):
        return LocalEmbedder(model, settings, progress)
    from scrapemind.models.remote.gemini_embedder import GeminiEmbedder

    return GeminiEmbedder(settings, progress)


def embedder_at_hand(settings: Settings, languages: Languages) -> Embedder | None:
    """The same, if it needs neither a download nor a quota."""
    model = _local_model(settings, languages)
    return embedder_for(settings, languages) if model and hub.is_ready(model, settings) else None


def _local_model(settings: Settings, languages: Languages) -> ModelSpec | None:
    shares = languages if isinstance(languages, Mapping) else dict.fromkeys(languages, 1.0)
    foreign = sum(share for language, share in shares.items() if language not in ("en", ""))
    return local_embedder(settings, english=foreign <= _FOREIGN_SHARE * sum(shares.values()))
