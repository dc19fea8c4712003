"""Ask a web page a question: get the passage that answers it, or a plain refusal."""

__version__ = "0.1.0"
