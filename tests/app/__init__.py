"""A package, so that its app and its browser end before other tests begin."""
