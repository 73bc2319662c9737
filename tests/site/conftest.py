import pytest
from django.core.cache import cache

from tests.site.world import World


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def world(db):
    return World()
