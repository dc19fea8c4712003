"""When a stored page is read again, and what the new reading does to it."""
