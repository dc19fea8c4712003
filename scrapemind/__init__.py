"""Ask a web page a question: get the passage that answers it, or a plain refusal.

The names in `__init__.pyi` are imported when first used, so a program pays only for what it calls.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
