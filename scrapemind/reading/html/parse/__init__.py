"""From markup to lines of text in nested boxes, as a browser would lay them out."""
