"""Whether an installation can give a first answer, and if not, what to do about it."""

import platform
from collections.abc import Callable, Iterable, Iterator

from scrapemind import __version__
from scrapemind.doctor.finding import Finding
from scrapemind.doctor.libraries import libraries
from scrapemind.errors import ScrapeMindError
from scrapemind.settings import Settings

__all__ = ["Finding", "examine"]

Check = Callable[[Settings], Iterable[Finding]]


def examine(settings: Settings | None = None) -> Iterator[Finding]:
    """Look at each part in turn. Only a proxy and the model hub are ever contacted."""
    settings = settings or Settings()
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    yield Finding("version", "ok", f"ScrapeMind {__version__} on {system}")
    yield (loaded := libraries())
    if loaded.state == "broken":  # The other checks would import the same ones.
        return
    from scrapemind.doctor import environment, models, parts

    for check in (
        *(environment.variables, environment.credentials),
        *(environment.proxies, environment.certificates),
        *(parts.store, models.answers, models.key, models.memory, models.files, models.download),
        *(parts.browser, parts.extras),
    ):
        yield from findings_of(check, settings)


def findings_of(check: Check, settings: Settings) -> Iterator[Finding]:
    """A check runs the product's own step, so that step's error is the diagnosis."""
    try:
        yield from check(settings)
    except ScrapeMindError as error:
        yield Finding(check.__name__, "broken", str(error))
