import pytest

from scrapemind.store import Store


@pytest.fixture
def store(settings):
    with Store(settings) as store:
        yield store
