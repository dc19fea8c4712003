"""Questions that are kept with their answers, to be told when an answer changes."""
