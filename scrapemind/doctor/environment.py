"""What the user has set: variables, credentials, proxies and certificates."""

import os
import time
from collections.abc import Iterator
from difflib import get_close_matches

from scrapemind.doctor.finding import Finding
from scrapemind.reading.http.connections import tls_context
from scrapemind.reading.http.credentials import Credentials
from scrapemind.reading.http.proxies import Proxies
from scrapemind.settings import Settings, dotenv

_PREFIX = "SCRAPEMIND_"
_ANY_HOST = "host.invalid"  # It is only held against NO_PROXY.


def variables(settings: Settings) -> Iterator[Finding]:
    """Those that are ignored without a word. A wrong value stops every command, this one too."""
    known = [name.upper() for name in Settings.model_fields]
    for name in map(str.upper, os.environ):
        if name.startswith(_PREFIX) and (rest := name.removeprefix(_PREFIX)) not in known:
            near = "".join(get_close_matches(rest, known, 1))
            advice = f"Did you mean {_PREFIX}{near}?" if near else "See docs/settings.md."
            yield Finding("variables", "warning", f"{name} is no setting. {advice}")
    unread = (name for name in dotenv() if name.upper().startswith(_PREFIX))
    if names := ", ".join(name for name in unread if name not in os.environ):
        advice = f"Only GOOGLE_API_KEY is read from ./.env. Set {names} in the environment."
        yield Finding("variables", "warning", advice)
    if hosts := ", ".join(sorted(settings.only_hosts)):
        yield Finding("hosts", "ok", f"SCRAPEMIND_ONLY_HOSTS allows only {hosts}.")


def credentials(settings: Settings) -> Iterator[Finding]:
    if settings.headers or settings.cookies:
        Credentials(settings, [])
        yield Finding("credentials", "ok", "The headers and cookies that are set can be used.")


def proxies(settings: Settings) -> Iterator[Finding]:
    chosen = (Proxies().choose(scheme, _ANY_HOST) for scheme in ("https", "http"))
    for proxy in dict.fromkeys(filter(None, chosen)):
        proxy.connect(time.monotonic() + settings.timeout).close()
        yield Finding("proxies", "ok", f"The {proxy} takes connections.")


def certificates(_: Settings) -> Iterator[Finding]:
    trusted = tls_context().cert_store_stats()["x509_ca"]
    yield Finding("certificates", "ok", f"{trusted} authorities are trusted.")
