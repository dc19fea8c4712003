import scrapemind


def test_a_crawled_page_is_found_in_its_site_and_not_on_its_own(server):
    text = "The walled garden opens at nine, and it closes at dusk on every day of the year."
    url = server.add("/", f"<title>Garden</title><main><p>{text}</p></main>")
    scrapemind.crawl(url, name="garden", embed=False, delay=0)
    (listed,) = scrapemind.site_pages("garden")
    page, source = scrapemind.stored_page(listed.url, site="garden")
    assert text in page.markdown
    assert source == listed
    assert scrapemind.stored_page(listed.url) is None
