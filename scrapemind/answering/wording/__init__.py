"""An answer in the page's own words: which of them it needs, and how they are written out."""
