"""The stated limits of reading. Each is well above what real pages need."""

MB = 1_000_000

TEXT_BYTES = 50 * MB
"""HTML and other text, after decompression."""
FILE_BYTES = 100 * MB
"""A PDF, an image or a recording that was asked for by its own URL."""
MEDIA_BYTES = 5 * MB
"""An image, a recording or a caption track that a page embeds."""
MEDIA_FILES = 20
"""Embedded files read with one page."""
REDIRECTS = 20
REFRESHES = 5
PDF_PAGES = 5_000
OCR_PAGES = 200
IMAGE_PIXELS = 60_000_000
SPEECH_SECONDS = 2 * 60 * 60
JSON_DEPTH = 100
LINES = 2_000_000
"""Lines of a text file, or values in JSON: each costs far more memory than its bytes."""
MARKDOWN_BYTES = 5 * MB
RENDER_SECONDS = 6
EXPLORE_SECONDS = 8
"""For scrolling and pressing, once a page has loaded."""
PRESSES = 60
OPTIONS = 12
"""Those of one drop-down list that are tried, besides the one that is chosen at first."""
NEXT_PAGES = 10
EMBEDDED_DOCUMENTS = 5
RENDER_BYTES = 100 * MB
"""All that one page may download in the browser."""
RENDERS_AT_ONCE = 3
