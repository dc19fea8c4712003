"""What model services and the model hub share: the way to them, and how their words are shown.

Their clients are built on httpx2, which reads the proxy variables and the system's certificates.
"""

import re
from collections.abc import Iterable
from urllib.request import getproxies

from scrapemind.errors import ModelError
from scrapemind.text.scrubbing import environment_secrets, scrub


def check_proxies() -> None:
    """A client cannot be built while any proxy variable is wrong, even one that it won't use."""
    import httpx2

    for scheme, address in getproxies().items():
        if scheme in ("http", "https", "all"):
            try:
                httpx2.Proxy(address if "://" in address else f"http://{address}")
            except (ValueError, httpx2.InvalidURL):
                raise ModelError(
                    f"{scheme.upper()}_PROXY is not a proxy that can be used. Write it as "
                    "http://HOST:PORT or socks5://HOST:PORT."
                ) from None


def remedy_for(error: Exception) -> str:
    """What to change, if this failure to connect will not pass by itself."""
    import httpx2

    if isinstance(error, httpx2.ProxyError) and not re.match(r"5\d\d|.*not connect", str(error)):
        return "The proxy refused. Check the address and login in HTTPS_PROXY or ALL_PROXY."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "If a proxy inspects this connection, name its certificate in SSL_CERT_FILE."
    return ""


def own_words(text: object, secrets: Iterable[str] = (), limit: int = 400) -> str:
    """What a service or its client said, on one line, less any key or password that it repeats."""
    said = re.sub(r"input_value=.*", "", str(text))  # Pydantic shows a part of each argument.
    said = scrub(said, {*secrets, *environment_secrets()})
    said = " ".join("".join(c if c.isprintable() else " " for c in said).split())
    return said.rstrip(".") if len(said) <= limit else f"{said[:limit]}…"
