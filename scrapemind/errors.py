"""The failures that ScrapeMind raises. Each message names the cause and the next step.

A page that cannot be read is not among them: it is a result, with the status `unreadable`.
"""


class ScrapeMindError(Exception):
    """Any failure whose message is fit to show to a user."""

    exit_code = 5


class UsageError(ScrapeMindError):
    """The call was wrong: an empty question, a malformed URL, a bad setting or input file."""

    exit_code = 2


class StoreError(ScrapeMindError):
    """The store cannot be opened or written. What it held before is unharmed."""


class ModelError(ScrapeMindError):
    """A model could not be fetched, loaded or called, or it sent no usable reply."""


class QuotaError(ModelError):
    """The service's quota, or the user's own daily cap, is spent."""
