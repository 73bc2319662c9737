"""Files that the site hands out."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from courseapp.models.datasets import Dataset
from courseapp.services.datasets import as_arff, visible_to
from courseapp.services.enrolments import member
from courseapp.views.access import Request
from engine.data.tables.write import guarded


def attachment(content: bytes, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, " ".join(name.split()))}
    return HttpResponse(content, content_type=content_type, headers=headers)


def spreadsheet(rows: Iterable[Sequence[object]], name: str) -> HttpResponse:
    """A CSV file that Excel opens with accents intact, and in which no text becomes a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return attachment(text.getvalue().encode("utf-8-sig"), name, "text/csv; charset=utf-8")


def course_dataset(request: Request, course: str, name: str) -> HttpResponse:
    """The very version that the course's keys were computed on."""
    taken = member(request.user, course).course
    unsealed = visible_to(request.user).exclude(dataset__visibility=Dataset.Visibility.SEALED)
    version = get_object_or_404(unsealed, pins__course=taken, pins__name=name)
    return attachment(as_arff(version.content_id), f"{PurePath(name).stem}.arff", "text/plain; charset=utf-8")
