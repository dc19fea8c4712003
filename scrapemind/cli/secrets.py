"""The keys, header values and cookies that logs and error messages must not show."""

from contextlib import suppress
from typing import TYPE_CHECKING

from scrapemind.errors import UsageError
from scrapemind.text.scrubbing import environment_secrets

if TYPE_CHECKING:
    from scrapemind.settings import Settings


def secrets_of(settings: "Settings") -> set[str]:
    values = environment_secrets()
    for secret in filter(None, [settings.gemini_key, *settings.headers.values()]):
        value = secret.get_secret_value()
        values |= {value, value.rpartition(" ")[2]}  # `Bearer TOKEN`, and the token alone.
    if settings.cookies:
        from scrapemind.reading.http.credentials import read_cookie_file

        with suppress(UsageError):  # The fetch reports a faulty file.
            values.update(cookie.value or "" for cookie in read_cookie_file(settings.cookies))
    return values
