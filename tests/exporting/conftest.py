import pytest

from scrapemind.exporting import export
from tests.support.exported import Folder
from tests.support.site import NAME, Site


@pytest.fixture
def site(server, settings):
    return Site(server, settings)


@pytest.fixture
def crawled(site):
    site.pages(3)
    site.crawl()
    return site


@pytest.fixture
def exported(settings):
    def run(name=NAME, folder="out", **options):
        return Folder(export(name, folder, settings=settings, **options))

    return run
