"""What a URL is: as people type it, as it is requested, and as it is stored and shown."""

from scrapemind.urls.addresses import (
    WEB,
    bare,
    from_user,
    host,
    identity,
    join,
    origin,
    redact,
    same_site,
    spellings,
    stored_name,
)
from scrapemind.urls.secrets import secrets_in, text_without_secrets, without_secrets

__all__ = [
    "WEB",
    "bare",
    "from_user",
    "host",
    "identity",
    "join",
    "origin",
    "redact",
    "same_site",
    "secrets_in",
    "spellings",
    "stored_name",
    "text_without_secrets",
    "without_secrets",
]
