"""Keep keys, header values, cookies and URL passwords out of logs and error messages."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from scrapemind.errors import UsageError

if TYPE_CHECKING:
    from scrapemind.settings import Settings

_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_URL_LOGIN = re.compile(r"(?<=://)[^\s/?#]*@")
_SHORTEST = 6  # Hiding a cookie's value of "1" would only garble the text.


def secrets_of(settings: "Settings") -> set[str]:
    values = {value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)}
    for secret in filter(None, [settings.gemini_key, *settings.headers.values()]):
        value = secret.get_secret_value()
        values |= {value, value.rpartition(" ")[2]}  # `Bearer TOKEN`, and the token alone.
    if settings.cookies:
        from scrapemind.reading.http.credentials import read_cookie_file

        with suppress(UsageError):  # The fetch reports a faulty file.
            values.update(cookie.value or "" for cookie in read_cookie_file(settings.cookies))
    return {value for value in values if len(value) >= _SHORTEST}


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return _URL_LOGIN.sub("", text)
