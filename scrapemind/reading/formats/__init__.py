"""Everything at a URL that is not HTML."""
