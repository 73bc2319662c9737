"""The question that a dataset was opened for, which can be read and answered above its panels."""

from django.urls import reverse

from courseapp.models.questions import Question
from courseapp.models.workbench import Bench
from courseapp.views.access import Request


def take_along(request: Request, bench: Bench, course: str, question: Question) -> None:
    """Only the latest is kept. Its card is fetched by its own view, which decides what may be seen."""
    request.session["asked"] = {
        "bench": bench.pk,
        "title": f"Question {question.position + 1} · {question.lesson.title}",
        "card": reverse("card", args=[course, question.pk]),
        "lesson": f"{reverse('lesson', args=[course, question.lesson.slug])}#q-{question.pk}",
    }


def asked_at(request: Request, bench: Bench) -> dict[str, str] | None:
    asked = request.session.get("asked")
    return asked if asked and asked["bench"] == bench.pk else None
