"""From a URL to a `Page`: the guarded fetch, the browser, and a reader for each format."""

import lazy_loader

# So that the process that reads a PDF starts without an HTTP client.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
