"""The two indexes of passages: keywords in SQLite, and vectors in Chroma."""
