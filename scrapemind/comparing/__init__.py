"""The same questions put to many pages: pages down, questions across."""
