"""Reading a lesson and answering its questions."""

import logging

import msgspec
from django.db import Error
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.content.page import Page, QuestionSlot
from courseapp.grading.score import Standing
from courseapp.models.courses import Lesson
from courseapp.models.enrolments import Enrolment
from courseapp.services import jobs
from courseapp.services.enrolments import member
from courseapp.services.notices import unseen_notices
from courseapp.services.submissions import submit
from courseapp.views.access import Request, is_htmx, readable_lesson, readable_question
from courseapp.views.cards import Card

log = logging.getLogger(__name__)


def is_listed(enrolment: Enrolment, lesson: Lesson) -> bool:
    """Students see a lesson's title before its release, but not a draft's."""
    return not lesson.removed and (enrolment.is_staff or not lesson.draft)


def lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment = member(request.user, course)
    return _lesson_page(request, enrolment, readable_lesson(enrolment, lesson))


@require_POST
def answer(request: Request, course: str, question: int) -> HttpResponse:
    typed, seen = request.POST.getlist("answer"), request.POST.get("seen", "")
    try:
        receipt = submit(request.user, course, question, typed, int(seen[:9]) if seen.isdecimal() else 0)
    except Error:
        log.exception("An answer couldn't be saved")
        # Rendered without the request, whose session may need the database too.
        context = {"typed": typed, "seen": seen, "csrf_token": request.POST.get("csrfmiddlewaretoken")}
        return HttpResponse(render_to_string("lessons/not_saved.html", context), status=503)
    card = Card(*receipt, typed="".join(typed[:1]) if receipt.refusal else "")
    if is_htmx(request):
        return render(request, "lessons/card_body.html", {"card": card, "course": course})
    slug = card.question.lesson.slug
    if receipt.refusal:
        return _lesson_page(request, card.enrolment, readable_lesson(card.enrolment, slug), card)
    return redirect(f"{reverse('lesson', args=[course, slug])}#q-{question}")


def card(request: Request, course: str, question: int) -> HttpResponse:
    """One question afresh, unless its `state` is still the one that the page shows."""
    enrolment = member(request.user, course)
    found = readable_question(enrolment, question)
    score = enrolment.scores.filter(question=found).first()
    shown = Card(enrolment, found, score.standing if score else Standing())
    if request.GET.get("state") == shown.state:
        return HttpResponse(status=204)
    return render(request, "lessons/card_body.html", {"card": shown, "course": course})


def _lesson_page(
    request: Request, enrolment: Enrolment, lesson: Lesson, refused: Card | None = None
) -> HttpResponse:
    standings = {score.question_id: score.standing for score in enrolment.scores.filter(lesson=lesson)}
    questions = lesson.questions.filter(removed=False).select_related("key").defer("key__recipe")
    cards = {each.slug: Card(enrolment, each, standings.get(each.pk, Standing())) for each in questions}
    if refused:
        cards[refused.question.slug] = refused
    if lesson.figures_job_id and not lesson.has_figures:
        jobs.hurry(lesson.figures_job_id)
    page = msgspec.convert(lesson.page, Page)
    course_lessons = enrolment.course.lessons.only(
        "course", "slug", "title", "draft", "removed", "release_at"
    )
    listed = [each for each in course_lessons if is_listed(enrolment, each)]
    readable = [each for each in listed if enrolment.may_read(each)]
    place = readable.index(lesson)
    context = {
        "enrolment": enrolment,
        "course": enrolment.course.slug,
        "lesson": lesson,
        "deadline": enrolment.deadline(lesson),
        "closed": enrolment.is_locked_out(lesson, timezone.now()),
        "datasets": page.datasets,
        "blocks": [
            (type(block).__name__, cards[block.id] if isinstance(block, QuestionSlot) else block)
            for block in page.blocks
            if not isinstance(block, QuestionSlot) or block.id in cards  # It may have gone this moment.
        ],
        "number": listed.index(lesson) + 1,
        "out_of": len(listed),
        "previous": readable[place - 1] if place else None,
        "following": readable[place + 1] if place + 1 < len(readable) else None,
        "notices": unseen_notices(enrolment),
    }
    return render(request, "lessons/lesson.html", context)
