import pytest

from tests.support.gemini import gemini
from tests.support.terminal import PLANS

__all__ = ["gemini"]


@pytest.fixture
def plans(server):
    return server.add("/plans", PLANS)
