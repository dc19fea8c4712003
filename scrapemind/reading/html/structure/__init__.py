"""From lines in boxes to headings, tables, lists, cards and terms."""
