"""Many pages as one site: crawling it within a scope, and keeping it fresh."""

import lazy_loader

# So that a worker loads only what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
