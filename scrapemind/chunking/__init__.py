"""From a page to chunks, their passages, and the statements that get quoted."""
