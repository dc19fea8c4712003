from dataclasses import replace

import pytest

from scrapemind.errors import UsageError
from scrapemind.sites.analysis.redaction import redact, redact_text
from scrapemind.store import Store, forget
from scrapemind.store.crawls import Profile
from tests.reading.test_office import run, word
from tests.support.server import Reply, article
from tests.support.site import SITE, links, prose
from tests.support.stored import page_of

EVERY_KIND = ("email", "phone", "card", "account")
NOTICE = "<p>Orders placed before noon are dispatched on the same working day.</p>"


def long_page(site, path, *paragraphs, title="Plans"):
    site.server.add(path, article(title, prose("long", 600) + "".join(paragraphs)))


def aside(site, path):
    with Store(site.settings) as store:
        return [b.text for b in store.page(SITE, site.base + path).blocks if not b.main]


def test_a_copy_is_left_out_and_mapped_to_the_shorter_path(site):
    site.page("/", to=["/print/fees", "/fees"])
    for path in ("/print/fees", "/fees"):
        site.page(path, "Wires cost ninety.", like="fees")
    assert site.crawl().duplicates == 1
    assert site.found("ninety") == site.found("ninety", path="/print/") == {"/fees"}
    copy = site.decisions()["/print/fees"]
    assert (copy.status, copy.canonical) == ("duplicate", f"{site.base}/fees")


def test_the_canonical_tag_then_links_then_the_date_choose_among_copies(site):
    dated = '<meta property="article:modified_time" content="2026-05-01">'
    site.page("/", to=["/a", "/a/long", "/b1", "/b2", "/c1", "/c2", "/fan"])
    site.page("/fan", to=["/b2"])
    for path in ("/a", "/a/long"):
        site.page(path, "Alpha.", like="a", head='<link rel="canonical" href="/a/long">')
    for n in (1, 2):
        site.page(f"/b{n}", "Beta.", like="b")
        site.page(f"/c{n}", "Gamma.", like="c", head=dated.replace("05", f"0{n}"))
    site.crawl()
    assert site.found("alpha beta gamma") == {"/a/long", "/b2", "/c2"}


def test_pages_that_differ_in_one_fact_all_answer(site):
    one, two = "<p>Basic</p>", "<p>Pro</p>"
    site.page("/", to=["/a", "/price", "/town", "/swapped", "/titled", "/subset"])
    long_page(site, "/a", one, "<p>It costs $10 in Paris.</p>", two)
    long_page(site, "/price", one, "<p>It costs $12 in Paris.</p>", two)
    long_page(site, "/town", one, "<p>It costs $10 in Lyon.</p>", two)
    long_page(site, "/swapped", two, "<p>It costs $10 in Paris.</p>", one)
    long_page(site, "/titled", one, "<p>It costs $10 in Paris.</p>", two, title="Plans 2.1")
    long_page(site, "/subset", one, "<p>It costs $10 in Paris.</p>")
    summary = site.crawl()
    assert (summary.duplicates, summary.near_duplicates) == (1, 4)
    assert [path for path, copy in site.copies().items() if copy.duplicate] == ["/subset"]
    assert (site.found("12"), site.found("Lyon")) == ({"/price"}, {"/town"})
    assert site.records(Profile)["/price"].similarity > 0.92


@pytest.mark.parametrize("fate", ["gone", "changed", "forgotten"])
def test_a_duplicate_takes_the_place_of_its_original(site, fate):
    site.page("/", to=["/a", "/copy"])
    for path in ("/a", "/copy"):
        site.page(path, "Wires cost ninety.", like="a")
    site.crawl()
    if fate == "forgotten":
        forget(f"{site.base}/a")
        assert site.found("ninety") == {"/copy"}
    elif fate == "gone":
        del site.server.pages["/a"]
    else:
        site.page("/a", "Wires are free.")
    assert site.refresh().duplicates == 0
    assert site.found("ninety") == {"/copy"}


def test_repeated_text_is_set_apart_and_still_found(site):
    for n, path in enumerate(site.pages(6)):
        body = f"{prose(n)}<p>In stock</p>{prose(-n - 1)}{NOTICE}"
        site.server.add(path, article(f"Shoe {n}", body))
    site.server.add("/p5", article("Terms", f"{prose(5)}<h2>Dispatch</h2>{NOTICE}"))
    site.crawl()
    assert aside(site, "/p0") == [NOTICE[3:-4]]
    assert aside(site, "/p5") == []
    assert "/p5" in site.found("noon") and site.found("stock")
    assert site.records(Profile)["/p0"].boilerplate_ratio > 0

    before = site.state()
    assert site.refresh().fetched == 0 and site.state() == before
    for path in ("/p1", "/p2", "/p3"):
        site.page(path)
    site.refresh()
    assert aside(site, "/p0") == []


def test_translations_are_grouped_and_gaps_recorded(site):
    german = "<p>Wir liefern alle Bestellungen innerhalb von drei Werktagen nach Hause.</p>"
    alternate = '<link rel="alternate" hreflang="de" href="/de/preise">'
    site.page("/", to=["/en/ship", "/de/ship", "/en/prices", "/en/faq", "/de/faq", "/de/soon"])
    site.page("/en/ship", "Delivery takes three days.")
    site.page("/en/prices", head=alternate)
    for path in ("/en/faq", "/de/faq"):
        site.page(path, "Returns are free.", like="faq")
    site.server.add("/de/ship", article("Versand", german, "de"))
    site.server.add("/de/preise", article("Preise", german.replace("drei", "vier"), "de"))
    site.server.add("/de/soon", article("Bald", f"<p>{'Übersetzung folgt. ' * 30}</p>", "de"))
    summary = site.crawl()

    pages = site.records(Profile)
    assert pages["/en/ship"].slug_hash == pages["/de/ship"].slug_hash != pages["/en/faq"].slug_hash
    assert pages["/en/prices"].slug == pages["/de/preise"].slug
    assert (pages["/en/ship"].missing_locales, pages["/en/faq"].missing_locales) == ([], ["de"])
    assert site.found("returns") == {"/en/faq"}
    assert site.found("drei three", language="de") == {"/de/ship"}
    assert summary.denied_by_rule == {"placeholder": 1}


def test_each_page_is_measured(site):
    site.page("/", to=["/docs/billing/tax", "/stub"])
    body = f"{prose(1, 300)}<h2>Rates</h2>{prose(2, 300)}<h3>Reduced</h3>{prose(3)}{links('/')}"
    site.server.add("/docs/billing/tax", article("Tax", body))
    site.server.add("/stub", article("Stub", "<p>More on this follows later.</p>"))
    site.crawl()
    full, stub = (site.records(Profile)[path] for path in ("/docs/billing/tax", "/stub"))
    assert (full.page_type, full.area, full.heading_depth, full.inbound) == ("docs", "docs", 3, 1)
    assert (full.thin, stub.thin) == (False, True)
    assert full.text_density > stub.text_density and full.quality > 0.9 > stub.quality
    assert site.found("rates follows", page_type="docs") == {"/docs/billing/tax"}


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("Write to ann.o'hara+x@mail.example.co.uk.", "Write to [email removed]."),
        ("ann [at] example.org", "[email removed]"),
        ("Ring +44 20 7946 0958 or (212) 555-0147.", "Ring [phone removed] or [phone removed]."),
        ("020 7946 0958, 01 23 45 67 89", "[phone removed], [phone removed]"),
        ("Phone: 5550147", "Phone: [phone removed]"),
        ("4111 1111 1111 1111 12/27", "[card removed] 12/27"),
        ("4111 1111 1111 1111 123", "[card removed] 123"),
        ("3782-822463-10005, 5555555555554444", "[card removed], [card removed]"),
        ("BE68 5390 0754 7034 BIC GKCCBEBB", "[account removed] BIC GKCCBEBB"),
        ("212 555 0147, 0049 30 1234567", "[phone removed], [phone removed]"),
        (
            "212\u2011555\u20110147, Fax: 555-0147 / 555-0148",
            "[phone removed], Fax: [phone removed]",
        ),
        ("4111\u20091111\u20091111\u20091111", "[card removed]"),
        ("ann\uff20example.org, bo (at) example (dot) org", "[email removed], [email removed]"),
        ("de89-3704-0044-0532-0130-00", "[account removed]"),
        ("Account no. 12345678, sort code 20-00-00", None),
    ],
)
def test_personal_data_is_removed(text, clean):
    clean = clean or "Account no. [account removed], sort code [account removed]"
    assert redact_text(text, EVERY_KIND) == clean


@pytest.mark.parametrize(
    "text",
    [
        "On 2026-05-01 it cost 1,200,000.50, or 1 200 000 in 2019-2020.",
        "Version 7.0.20 of lodash@4.17.21 at 192.168.100.200, ISBN 978-0-306-40615-7",
        "Order 4111 1111 1111 1112 grew by +15%, with a call on 2026-05-01.",
        "The account 2019\u20132020 closed at 9\u00a0pm. Account: 12345.67",
    ],
)
def test_other_numbers_stay(text):
    assert redact_text(text, EVERY_KIND) == text


def test_nothing_personal_reaches_the_store(site):
    table = "<table><tr><th>Who</th><th>Mail</th></tr><tr><td>Bo</td><td>{}</td></tr></table>"
    mail = '<a href="mailto:hidden%40example.org">write</a> or <b>bo</b>@example.org'
    query = '<a href="/contact?to=hidden@example.org">form</a>'
    body = f"{prose(1)}<p>Ann, +44 20 7946 0958: {mail}</p><p>{query}</p>{table.format(mail)}"
    site.server.add("/", article("ann@example.org", body))
    site.crawl(site.scoped(redact=True))
    with Store(site.settings) as store:
        everything = repr(store.page(SITE, f"{site.base}/")) + repr(site.decisions())
    assert "example.org" not in everything and "7946" not in everything
    assert site.found("Ann") == {"/"}


def test_a_personal_address_of_a_next_page_or_a_document_is_removed():
    plain, personal = "https://shop.test/fees.pdf", "https://shop.test/fees?for=bo%40example.org"
    page = page_of("Fees")

    cleaned = redact(replace(page, next_page=personal, documents=[personal, plain]), ["email"])

    assert (cleaned.next_page, cleaned.documents) == ("", [plain])
    assert redact(replace(page, next_page=plain), ["email"]).next_page == plain


def test_a_number_is_known_by_the_label_over_it(site):
    rows = ["Name|Office phone|Account no.|Account balance", "Ann|5550147|12345678|1200000"]
    table = "".join(
        f"<tr><{c}>{r.replace('|', f'<{c}>')}" for c, r in zip(("th", "td"), rows, strict=True)
    )
    terms = "<dl><dt>Telephone:<dd>555 0150<dt>Founded<dd>1999-2001</dl>"
    site.server.add("/", article("Staff", f"{prose(1)}<table>{table}</table>{terms}"))
    site.crawl(site.scoped(redact=True))
    assert not site.found("5550147 12345678 0150")
    assert site.found("1200000") == site.found("1999") == {"/"}


def test_a_personal_url_is_not_recorded_but_an_id_is_no_card(site):
    site.page(
        "/",
        to=["/articles/5555555555554444"],
        head='<link rel="canonical" href="/?by=bo@example.org">',
    )
    site.page("/articles/5555555555554444")
    site.text("/sitemap.xml", f"{site.base}/team/ann@example.org {site.base}/ann")
    site.server.add("/ann", Reply("", 302, {"Location": site.page("/team/ann@example.org")}))
    site.crawl(site.scoped(redact=True))
    assert site.stored() == {"/", "/articles/5555555555554444"}
    assert "example.org" not in repr([site.records(Profile), site.decisions()])


def test_crawling_by_another_url_keeps_the_redaction_and_the_denials(site):
    site.page("/", "Ask bo@example.org.", to=["/docs/"])
    site.page("/docs/", "Ask ann@example.org.", to=["/docs/old"])
    site.page("/docs/old")
    site.crawl(site.scoped(["/docs/"], redact=True, deny=["/docs/old"]))
    site.crawl("/")
    assert (site.stored(), site.found("ann bo")) == ({"/", "/docs/"}, set())


@pytest.mark.parametrize("only_as_history", [False, True])
def test_redaction_cannot_be_added_to_a_site_that_holds_the_data(site, only_as_history):
    site.pages(1)
    site.crawl()
    if only_as_history:
        site.text("/robots.txt", "User-agent: *\nDisallow: /")
        assert site.refresh().removed == 2
    with pytest.raises(UsageError, match="Forget the site"):
        site.crawl(site.scoped(redact=["email"]))


def test_office_files_are_crawled_by_default_and_bulk_data_is_not(site):
    site.page("/", to=["/fees.docx", "/payments.csv"])
    site.text(
        "/fees.docx", word(f"<w:p>{run('The fee is ninety.')}</w:p>"), "application/octet-stream"
    )
    site.text("/payments.csv", "payee,sum\nninety,4\n", "text/csv")
    site.crawl()
    assert site.found("ninety") == {"/fees.docx"}
