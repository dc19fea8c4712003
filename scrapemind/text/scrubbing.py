"""Keep keys, header values, cookies and URL passwords out of text that is shown or kept."""

import os
import re
from collections.abc import Iterable

_SECRET_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_|$)", re.IGNORECASE)
_URL_LOGIN = re.compile(r"(?<=://)[^\s/?#]*@")
_SHORTEST = 4  # Hiding a cookie's value of "1" would only garble the text.


def environment_secrets() -> set[str]:
    return {value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)}


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    """`text` without URL logins or these secrets, whole or cut off by an ellipsis."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            opening = re.escape(secret[:_SHORTEST])
            text = re.sub(rf"{opening}\S*(?=…)", "***", text.replace(secret, "***"))
    return _URL_LOGIN.sub("", text)
