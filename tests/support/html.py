"""Small pages for the tests of HTML extraction."""

from scrapemind.reading.html import extract

URL = "https://shop.test/guide/page.html"
PROSE = "<p>The harbour office is open on weekdays, and answers letters within ten days.</p>"
LONG_PROSE = "".join(
    f"<p>On {day} the harbour master walks the quays, looks over every mooring line, and writes "
    "to the owner of any boat that has shifted, taken water or lost a fender in the night.</p>"
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
)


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
