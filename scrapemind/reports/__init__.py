"""How fresh and how good a stored site is."""
