import pytest

from scrapemind.sites.engine import pacing
from tests.support.site import Site


@pytest.fixture
def site(server, settings, monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_BACK_OFF", 0.002)
    return Site(server, settings)
