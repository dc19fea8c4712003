"""The parameters of a URL that let its bearer in: tokens, keys, signatures and session ids."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

# Names are matched in lower case, without their hyphens, underscores and brackets.
_SECRET_NAME = re.compile(
    r".*(token|secret|passw(or)?d|passcode|signature|credentials?|jwt|hmac|sess(ion)?id\w*)"
    r"|.*(api|access|app|auth|client|developer|licen[cs]e|private|resource|secret|session"
    r"|subscription)key(id)?|rlkey|pwd|sig|authorization|authcode|bearer|otp|tempauth"
    r"|saml(response|art)|oscsid|zenid|cfid"
)
_CURSOR_NAME = re.compile(r".*(page|paging|next|prev|continuation|cursor|skip|sync)token")
# These name a page as often as a secret (`key=PROJ-12`, `code=GB`), so their value decides.
_DOUBTFUL_NAME = re.compile(r".*(key|auth|session)|code|sid|pass|pw|sign|ticket|access|invite")
_RANDOM = re.compile(
    r"(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{10}|[A-Za-z\d]{20}"
    r"|[\da-fA-F]{8}(-[\da-fA-F]{4}){3}"
)
_KNOWN_SHAPE = re.compile(r"eyJ[\w-]{8,}\.[\w-]+\.|AIza[\w-]{35}|gh[opsu]_\w{36}|xox[abp]-\d")
# The terms of a signature, at Amazon, Google and Azure. They change with it, and name its signer.
_SIGNED_TERM = re.compile(
    r"x(amz|goog)\w+|expires|policy|keypairid|keyname|googleaccessid"
    r"|s(v|r|p|t|e|s|i|ip|pr|rt|k[a-z]{1,3})"
)
_SIGNATURE = re.compile(r"sig|.*signature")
_PARAMETER = re.compile(r"([?&#;])([^?&#;=/]+)=([^&#;]*)")
_IN_PATH = re.compile(r";jsessionid=([^/?#;]+)", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://[^\s\"'<>\\]*[^\s\"'<>\\.,:;)\]]", re.IGNORECASE)
_DEEPEST = 3


def secrets_in(url: str) -> list[str]:
    """The values of a URL's secret parameters, as they are written in it."""
    return _IN_PATH.findall(url) + [found[3] for found in _parameters(url) if _is_secret(found)]


def without_secrets(url: str) -> str:
    """The URL, whole or relative, less those parameters. Any other URL comes back unchanged."""
    url = _IN_PATH.sub("", url)
    parameters = list(_parameters(url))
    is_signed = any(_SIGNATURE.fullmatch(_name(found)) and found[3] for found in parameters)
    for found in reversed(parameters):
        if _is_secret(found) or (is_signed and _SIGNED_TERM.fullmatch(_name(found))):
            before, after = url[: found.start()], url[found.end() :]
            # The next parameter takes over the mark that opens the query or the fragment.
            url = before + (found[1] + after[1:] if after.startswith(("&", ";")) else after)
    return url


def text_without_secrets(text: str) -> str:
    """A message, with the secrets taken out of each web address in it."""
    return _WEB_ADDRESS.sub(lambda address: without_secrets(address[0]), text)


def _parameters(url: str) -> Iterator[re.Match[str]]:
    opening = re.search(r"[?#]", url) if "=" in url else None
    return _PARAMETER.finditer(url, opening.start() if opening else len(url))


def _name(parameter: re.Match[str]) -> str:
    return re.sub(r"[\W_]", "", unquote(parameter[2]).lower())[-60:]


def _is_secret(parameter: re.Match[str], depth: int = 0) -> bool:
    name, value = _name(parameter), unquote(parameter[3])
    if not value or _CURSOR_NAME.fullmatch(name):
        return False
    if _SECRET_NAME.fullmatch(name) or _KNOWN_SHAPE.match(value):
        return True
    if _DOUBTFUL_NAME.fullmatch(name) and _RANDOM.search(value):
        return True
    # A sign-in page carries the address that it will return to, secrets and all.
    return depth < _DEEPEST and any(_is_secret(inner, depth + 1) for inner in _parameters(value))
