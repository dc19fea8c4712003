"""Which model answers under some settings, and where page text goes."""

from scrapemind.models.registry import choose_model, embeds_remotely
from scrapemind.settings import Settings


def who_answers(settings: Settings) -> str:
    model = choose_model(settings, public=True)
    return f"{model.label if model.is_remote else 'The local model'} answers."


def what_leaves(settings: Settings) -> list[str]:
    """Sentences on what is sent out. There are none if all page text stays on this machine."""
    model, facts = choose_model(settings, public=True), []
    if model.is_remote:
        facts.append(f"Your question and the text that it is answered from go to {model.label}.")
        if not choose_model(settings, public=False).is_remote:
            facts.append("Private pages are answered here, by the local model.")
    if embeds_remotely(settings):
        facts.append("Whole pages go to Gemini to be indexed.")
    if model.is_gemini and not settings.gemini_key:
        facts.append("Gemini needs a key.")
    return facts
