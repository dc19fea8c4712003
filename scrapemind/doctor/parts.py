"""The store, the browser and the extras."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec

from scrapemind.doctor.finding import Finding
from scrapemind.errors import ScrapeMindError
from scrapemind.reading.browser.pool import probe
from scrapemind.settings import Settings
from scrapemind.store import Meter, Store
from scrapemind.store.answers import check_answers
from scrapemind.text.humanize import size

_LITTLE_ROOM = 100e6


def store(settings: Settings) -> Iterator[Finding]:
    with Store(settings) as opened:
        opened.check()
        kinds = [kind for kind, _ in {(one.kind, one.name) for one in opened.collections()}]
    check_answers(settings)
    Meter(settings).today()
    free = shutil.disk_usage(settings.home).free
    held = f"pages: {kinds.count('page')}, sites: {kinds.count('site')}"
    facts = f"{settings.home} ({held}; {size(free)} free)"
    if free < _LITTLE_ROOM:
        yield Finding("store", "warning", f"{facts}. Make room there, or set SCRAPEMIND_HOME.")
    else:
        yield Finding("store", "ok", facts)


def browser(settings: Settings) -> Iterator[Finding]:
    try:
        yield Finding("browser", "ok", probe(settings.browser))
    except ScrapeMindError as error:
        is_needed = settings.browser or settings.render == "always"
        yield Finding("browser", "broken" if is_needed else "absent", str(error))


def extras(settings: Settings) -> Iterator[Finding]:
    for extra, module, is_needed in (
        ("ocr", "rapidocr", settings.ocr),
        ("speech", "faster_whisper", settings.transcribe),
        ("cluster", "distributed", False),
    ):
        if find_spec(module):
            yield Finding(extra, "ok", "installed")
        else:
            advice = f'To add it, run `pip install ".[{extra}]"` in your clone of ScrapeMind.'
            yield Finding(extra, "broken" if is_needed else "absent", f"Not installed. {advice}")
