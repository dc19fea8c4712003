"""Results as HTML, without Streamlit.

Streamlit's Markdown fetches images and rewrites `$`, `->` and more, so text from pages, models
and users is shown only through `markup.tag`, which escapes it.
"""
