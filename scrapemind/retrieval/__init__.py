"""From a question to the 4 chunks that best fit it."""
