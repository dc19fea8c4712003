"""PDF: from glyphs to lines in a process of its own, then to tables, headings and paragraphs."""
