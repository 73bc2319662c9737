"""Every address against every role."""

import pytest
from django.db import transaction
from django.urls import URLPattern, get_resolver, reverse

from tests.site.access.rules import ALLOWED, all_pages
from tests.site.world import client_for

PAGES = all_pages()


def test_every_address_says_who_may_open_it():
    names = {pattern.name for pattern in get_resolver().url_patterns if isinstance(pattern, URLPattern)}
    assert names == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_only_the_roles_allowed_get_in(world, name):
    page = PAGES[name]
    people = {role: getattr(world, role, None) for role in ALLOWED["anyone"]}
    address = reverse(name, args=page.args(world))
    admitted = set()
    for role, user in people.items():
        with transaction.atomic():
            client = client_for(user)
            response = client.get(address) if page.post is None else client.post(address, page.post)
            transaction.set_rollback(True)
        assert response.status_code < 500
        target = response.get("Location", "")
        sent_away = target.startswith(reverse("account_login")) or (
            page.post is None and target == world.course.get_absolute_url()
        )
        if response.status_code not in (403, 404, 405) and not sent_away:
            admitted.add(role)
    assert admitted == ALLOWED[page.who]
