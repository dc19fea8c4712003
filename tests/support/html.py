"""Small pages for the tests of HTML extraction."""

from scrapemind.reading.html import extract

URL = "https://shop.test/guide/page.html"
PROSE = "<p>The harbour office is open on weekdays, and answers letters within ten days.</p>"


def read(html, **options):
    return extract(html, URL, **options)


def blocks(body, head=""):
    """The blocks of a page whose main content is `body`."""
    return read(f"<head>{head}</head><main>{body}</main>").document.blocks


def texts(body, head=""):
    return [block.text for block in blocks(body, head)]


def markdown(body):
    return read(f"<main>{body}</main>").document.markdown


def outline(body):
    return [(block.kind, block.within, block.text) for block in blocks(body)]
