"""Which model answers, and so whether page text leaves this machine."""

from scrapemind.models.registry import READERS
from scrapemind.settings import Settings


def choose_model(settings: Settings, public: bool) -> str:
    """Unless the user named a model, only public pages are sent out."""
    if settings.model != "auto":
        return settings.model
    return "gemini" if settings.gemini_key and public else "local"


def is_remote(model: str) -> bool:
    return model not in READERS
