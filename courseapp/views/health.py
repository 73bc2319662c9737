import logging

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.db import Error, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.cache import never_cache

from courseapp.caches import redis_outage

log = logging.getLogger(__name__)


class DatabaseAway(MiddlewareMixin):
    """During an outage, the page says to try again, and the log isn't flooded with tracebacks."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.user.is_authenticated  # noqa: B018  The first use of the database.
        except (OperationalError, InterfaceError) as error:
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        log.error(
            "%s %r couldn't use the database: %s", request.method, request.path, " ".join(str(error).split())
        )
        return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})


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
