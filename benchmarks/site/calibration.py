"""The yardstick: the least that any view which saves something must do. Only the benchmark mounts it."""

from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

from courseapp import urls
from courseapp.models.jobs import StoredResult

TEMPLATE = engines["django"].from_string("<p>Saved for {{ user }}.</p>{% csrf_token %}")


def calibration(request: HttpRequest) -> HttpResponse:
    StoredResult.objects.create(digest=uuid4().hex, value=request.POST["answer"])
    return HttpResponse(TEMPLATE.render({}, request))


urlpatterns = [path("calibration", calibration), *urls.urlpatterns]
