"""Text from pages, models and users is shown as it is, and makes the browser load nothing."""

import re
from html import escape

from playwright.sync_api import expect

from tests.support.gemini import KEY, error, says
from tests.support.server import Reply, article

MARKS = "costs $5 and $10, $x/$ :red[x] :smile: __under__ **bold** `tick` -- a -> b >= c"


def test_markdown_html_and_dollars_stay_text_everywhere(visit, app, server, gemini):
    page = visit.page
    images = f'![a]({server.base}/md.png) <img src="{server.base}/tag.png">'
    text = f"A lamp {MARKS} {images} <script>window.ran = 1</script> [link]({server.base}/a)"
    shown = escape(text)
    body = (
        f"<h2>{escape(images)}</h2><p>{shown}</p><ul><li>{shown}</li></ul><pre>x\n\n{shown}</pre>"
        f"<table><tr><th>{escape(images)}</th><th>B</th></tr><tr><td>1</td><td>{shown}</td></tr>"
        "<tr><td>2</td><td>b</td></tr></table>"
    )
    url = server.add("/![x](x.png)", article(f"Lamps {escape(images)}", body))
    gemini.replies = [says(f"A lamp {MARKS} {images}", text), error(400, "INVALID_ARGUMENT", text)]

    def check(part, words):
        expect(part).to_contain_text(words)
        expect(page.locator("img, .katex, a[href$='/a']")).to_have_count(0)

    visit.open_sidebar()
    visit.use_gemini(KEY)
    visit.ask(f"What does a lamp cost? {images}", url)
    check(visit.card.locator("blockquote").first, text)
    check(visit.chunks.locator("pre").first, text)
    check(visit.chunks.locator("th").first, images)
    check(visit.status, images)
    check(visit.entry("Lamps"), images)

    visit.button("What I read").click()
    check(visit.dialog, text)
    server.add("/![x](x.png)", article(f"Lamps {escape(images)}", f"{body}<p>New {shown}</p>"))
    visit.button("Read it again").click()
    check(visit.dialog, f"New {text}")
    for action, words in [("History", f"New {text}"), ("Forget", "![x](x.png)")]:
        visit.close_dialog()
        visit.choose("Lamps", action)
        check(visit.dialog, words)
    visit.close_dialog()

    visit.ask("Is a lamp bold?")
    check(visit.card.locator(".sm-message"), "$5 and $10")
    check(page.locator(".sm-earlier > summary"), images)
    visit.ask("Why?", server.add("/error", Reply("![a](e.png) $5 and $10", 403)))
    check(visit.card, "![a](e.png) $5 and $10")
    visit.enter_url("![a](typed.png)$1$")
    check(visit.status, "![a](typed.png)$1$")

    assert page.evaluate("window.ran") is None
    own = re.compile(rf"{app.url}/($|static/|_stcore/|favicon\.png)")
    assert [url for url in visit.requests if not own.match(url)] == []
    assert {request.path for request in server.requests} == {"/![x](x.png)", "/error"}
