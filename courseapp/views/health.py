from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from courseapp.caches import redis_outage


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    return _plain("ok")


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Answers need only the database, so a host without Redis stays in service."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return _plain("the database is away", status=503)
    cache.get("readyz")
    return _plain("degraded: Redis is away" if redis_outage.is_on else "ok")


def _plain(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)
