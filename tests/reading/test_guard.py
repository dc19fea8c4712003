import pytest

from scrapemind.reading import PageReader, read, read_many
from scrapemind.reading.http import guard
from scrapemind.settings import Settings
from tests.support.server import Reply, article

PAGE = article("Fees", "<p>The fee is 12 pounds.</p>")


def redirect(url):
    return Reply(status=302, headers={"Location": url})


@pytest.mark.parametrize(
    ("zone", "addresses"),
    [
        ("public", "8.1.1.1 2a00:1::1 ::ffff:8.1.1.1 64:ff9b::801:101"),
        ("private", "127.0.0.1 ::1 10.0.0.1 192.168.1.1 100.64.0.1 0.0.0.0 fc00::1 fec0::1"),
        ("private", "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"),
        ("forbidden", "169.254.7.7 fe80::1 ::ffff:169.254.7.7 224.0.0.1 255.255.255.255 ::a00:1"),
    ],
)
def test_zones(zone, addresses):
    assert {guard.zone(address) for address in addresses.split()} == {zone}


def test_a_typed_private_host_is_read_and_marked_private(server, at):
    server.add("/", PAGE)

    pages = read_many([at("intranet.test"), at("shop.test")])

    assert [(page.status, page.access) for page in pages] == [("ok", "private"), ("ok", "public")]


@pytest.mark.parametrize("host", ["intranet.test", "10.0.0.5", "0x0a000005", "[::ffff:10.0.0.5]"])
@pytest.mark.parametrize(
    "lead", [redirect, lambda url: f'<meta http-equiv="refresh" content="0; url={url}">']
)
def test_no_page_leads_to_a_private_address(server, network, at, host, lead):
    server.add("/", lead(at(host, "/secret")))

    page = read(at("shop.test"))

    assert (page.status, page.problem) == ("unreadable", "refused")
    assert network.contacted == ["8.1.1.1"]


def test_typing_a_private_host_does_not_open_it_to_another_page(server, at):
    server.add("/", PAGE)
    server.add("/out", redirect(at("intranet.test", "/secret")))

    _, page = read_many([at("intranet.test"), at("shop.test", "/out")])

    assert page.problem == "refused"
    assert server.hits("/secret") == 0


def test_a_link_that_was_not_typed_is_not_private(network, at):
    with PageReader(Settings(), [at("shop.test")]) as reader:
        assert reader.read(at("intranet.test")).problem == "refused"
    assert network.contacted == []


def test_a_name_cannot_turn_private(server, network, at, monkeypatch):
    monkeypatch.setattr(guard, "_LOOKUP_LIFE", -1)
    url = at("shop.test")
    server.add("/", PAGE)
    with PageReader(Settings(), [url]) as reader:
        assert reader.read(url).status == "ok"
        network.names["shop.test"] = ["10.0.0.5"]

        assert reader.read(url).problem == "refused"


def test_connects_to_the_checked_public_address_of_a_mixed_answer(server, network, at):
    network.names["shop.test"] = ["10.0.0.5", "8.1.1.1"]
    server.add("/", PAGE)

    read(at("shop.test"))

    assert (network.looked_up, network.contacted) == (["shop.test"], ["8.1.1.1"])


def test_link_local_is_refused_even_when_typed(network, at):
    network.names["printer.test"] = ["169.254.7.7"]

    page = read(at("printer.test"), settings=Settings(allow_private=True))

    assert (page.problem, network.contacted) == ("refused", [])


def test_someone_elses_url_is_private_only_by_a_setting(server):
    url = server.add("/", PAGE)

    assert "ALLOW_PRIVATE" in read(url, settings=Settings(foreign_urls=True)).reason
    assert read(url, settings=Settings(foreign_urls=True, allow_private=True)).status == "ok"


def test_other_hosts_are_not_even_looked_up(server, network, at):
    server.add("/", redirect(at("other.test")))

    page = read(at("shop.test"), settings=Settings(only_hosts="Shop.test"))

    assert "SCRAPEMIND_ONLY_HOSTS" in page.reason
    assert network.looked_up == ["shop.test"]


def test_only_a_typed_file_is_read(server, tmp_path):
    (path := tmp_path / "fees.html").write_text(PAGE)
    foreign = Settings(foreign_urls=True, allow_private=True)

    assert read("fees.html").access == "file"
    assert read(path.as_uri(), settings=foreign).problem == "refused"
    assert read(server.add("/", redirect(path.as_uri()))).problem == "refused"
    with PageReader(Settings(), [server.base]) as reader:
        assert reader.read(path.as_uri()).problem == "refused"


def test_an_unknown_host_is_named(network):
    assert "nowhere.test was not found" in read("nowhere.test").reason
