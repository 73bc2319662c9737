import pytest
from allauth.core.internal.httpkit import get_client_ip
from django.core.cache import caches
from django.test import Client
from django.urls import reverse

from benchmarks.stack import Redis
from courseapp import caches as backends
from courseapp.models.users import User
from tests.site.world import client_for, make_user

pytestmark = pytest.mark.django_db

PASSWORD = "ten folds, one seed"


def sign_up(name):
    form = {"name": name, "email": f"{name}@example.org", "password1": PASSWORD}
    return Client().post(reverse("account_signup"), form).status_code == 302


def log_in(name, password=PASSWORD):
    response = Client().post(reverse("account_login"), {"login": f"{name}@example.org", "password": password})
    return "in" if response.status_code == 302 else "throttled" if "Too many" in response.text else "refused"


def is_logged_in(session):
    client = Client()
    client.cookies["sessionid"] = session
    return client.get(reverse("profile")).status_code == 200


def test_a_hall_behind_one_address_gets_in_while_one_account_is_throttled():
    assert sign_up("guessed-at")
    assert [log_in("guessed-at", f"guess {n}") for n in range(7)] == ["refused"] * 5 + ["throttled"] * 2
    hall = [f"student-{n}" for n in range(300)]
    assert all(map(sign_up, hall))
    assert {log_in(name, "a slip") for name in hall[:100]} == {"refused"}
    assert set(map(log_in, hall)) == {"in"}
    assert log_in("guessed-at") == log_in("GUESSED-AT") == "throttled"
    assert User.objects.count() == 301


def test_behind_a_proxy_the_address_is_the_one_that_the_proxy_saw(settings, rf):
    request = rf.get("/", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
    assert get_client_ip(request) == "127.0.0.1"
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert get_client_ip(request) == "192.0.2.2"


@pytest.fixture
def redis(settings, monkeypatch, tmp_path):
    monkeypatch.setattr(backends, "redis_outage", backends.Outage("Away"))
    with Redis() as server:
        shared = {"BACKEND": "courseapp.caches.ForgivingRedis", "LOCATION": server.url()}
        settings.CACHES = {
            "default": {**shared, "STAND_IN": "files"},
            "sessions": {**shared, "STAND_IN": "nothing"},
            "files": {"BACKEND": "courseapp.caches.Files", "LOCATION": tmp_path},
            "nothing": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"},
        }
        yield server


@pytest.mark.needs("redis")
def test_without_redis_people_log_in_and_guessing_is_still_throttled(redis):
    assert sign_up("student-1")
    session = client_for(User.objects.get()).cookies["sessionid"].value
    redis.stop()
    assert is_logged_in(session)
    assert log_in("student-1") == "in"
    assert [log_in("student-1", f"guess {n}") for n in range(6)] == ["refused"] * 5 + ["throttled"]


@pytest.mark.needs("redis")
def test_a_logout_that_redis_missed_still_counts(redis, monkeypatch):
    client = client_for(make_user("student-1"))
    session, cached = client.cookies["sessionid"].value, client.session.cache_key
    backends.redis_outage.begin(OSError("cut off"))
    client.post(reverse("account_logout"))
    monkeypatch.setattr(backends, "redis_outage", backends.Outage("Away"))
    assert caches["sessions"].get(cached)
    assert not is_logged_in(session)
