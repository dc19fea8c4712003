"""Choose the embedder for a page or a site."""

from collections.abc import Iterable, Mapping

from scrapemind.models.embedder import Embedder
from scrapemind.models.local.encoders import LocalEmbedder
from scrapemind.models.registry import local_embedder
from scrapemind.progress import Progress, silent
from scrapemind.settings import Settings

_FOREIGN_SHARE = 0.1  # A few stray pages do not make an English site multilingual.


def embedder_for(
    settings: Settings, languages: Mapping[str, float] | Iterable[str], progress: Progress = silent
) -> Embedder:
    """`languages` are those of the text to be searched, with their shares if there are several."""
    shares = languages if isinstance(languages, Mapping) else dict.fromkeys(languages, 1.0)
    foreign = sum(share for language, share in shares.items() if language not in ("en", ""))
    if model := local_embedder(settings, english=foreign <= _FOREIGN_SHARE * sum(shares.values())):
        return LocalEmbedder(model, settings, progress)
    from scrapemind.models.remote.gemini_embedder import GeminiEmbedder

    return GeminiEmbedder(settings, progress)
