"""The list of courses, a course's outline, and enrolling."""

from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Prefetch, Q, Sum, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.errors import NotEnrolled, Refusal
from courseapp.grading.deadlines import Deadline
from courseapp.models.answers import Score
from courseapp.models.courses import Course, Lesson
from courseapp.models.enrolments import Enrolment, Role
from courseapp.models.users import User
from courseapp.services import enrolments, grades
from courseapp.services.completion import has_finished
from courseapp.services.notices import unseen_notices
from courseapp.views.access import Request, is_htmx
from courseapp.views.lessons import is_listed


class OutlineRow(NamedTuple):
    lesson: Lesson
    grade: grades.Grade
    deadline: Deadline
    is_open: bool
    is_closed: bool
    is_tried: bool
    """It has questions, and the student has had a go at each."""

    @property
    def is_overdue(self) -> bool:
        due = self.deadline.due
        return due is not None and due < timezone.now() and self.grade.points < self.grade.possible


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    mine: list[Enrolment] = []
    others = Course.objects.filter(published=True).exclude(joining=Course.Joining.ROSTER)
    if isinstance(user := request.user, User):
        enrolments.accept_invitations(user)
        joined = (
            user.enrolments.filter(active=True).exclude(role=Role.VISITING_ADMIN).select_related("course")
        )
        mine = [each for each in joined.order_by("-created") if each.course.published or each.is_staff]
        others = (Course.objects.all() if user.is_admin else others).exclude(
            pk__in=[e.course_id for e in mine]
        )
    context = {"mine": _with_grades(mine), "others": others.order_by("title")}
    return render(request, "courses/home.html", context)


def _with_grades(mine: list[Enrolment]) -> list[tuple[Enrolment, grades.Grade]]:
    prefetch_related_objects(mine, Prefetch("course__lessons", Lesson.objects.defer("source", "page")))
    points = dict(Score.objects.filter(enrolment__in=mine).values_list("lesson").annotate(Sum("points")))
    return [(each, grades.Total(each.course.lessons.all()).grade(points)) for each in mine]


@login_not_required
def outline(request: HttpRequest, course: str) -> HttpResponse:
    """Anyone who isn't enrolled is shown what the course holds, and how to join it."""
    if isinstance(user := request.user, User):
        enrolments.accept_invitations(user)
        with suppress(NotEnrolled):
            return _progress(request, enrolments.member(user, course))
    shown = get_object_or_404(Course, slug=course, published=True)
    public = shown.lessons.filter(draft=False, removed=False).only("title", "unit", "course")
    return render(request, "courses/welcome.html", {"course": shown, "lessons": public})


def _progress(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    asked = Count("questions", filter=Q(questions__removed=False))
    lessons = list(
        enrolment.course.lessons.defer("source", "page").annotate(asked=asked).order_by("position")
    )
    points = grades.points_by_lesson(enrolment)
    tried = dict(enrolment.scores.filter(question__removed=False).values_list("lesson").annotate(Count("pk")))
    rows = [
        OutlineRow(
            each,
            grades.Grade(points.get(each.pk, 0), each.points),
            enrolment.deadline(each),
            is_open=enrolment.may_read(each),
            is_closed=enrolment.is_locked_out(each, timezone.now()),
            is_tried=tried.get(each.pk) == each.asked,
        )
        for each in lessons
        if is_listed(enrolment, each)
    ]
    grade = grades.Total(lessons).grade(points)
    replied = enrolment.disputes.filter(reply_seen=False).exclude(replied=None)
    context = {
        "enrolment": enrolment,
        "finished": has_finished(enrolment, lessons, grade),
        "rows": rows,
        "grade": grade,
        "started": bool(points),
        "next": _next_to_do(rows, points),
        "notices": unseen_notices(enrolment),
        "replies": replied.select_related("question__lesson"),
    }
    return render(request, "courses/outline.html", context)


def _next_to_do(rows: list[OutlineRow], started: Container[int]) -> OutlineRow | None:
    """On from the furthest lesson that they have begun, and then back to any with points still to earn."""
    furthest = max((place for place, row in enumerate(rows) if row.lesson.pk in started), default=0)
    onward = [row for row in rows[furthest:] if not row.is_tried]
    short = [row for row in rows if row.grade.points < row.grade.possible]
    return next((row for row in onward + short if row.is_open and not row.is_closed), None)


@require_POST
def join(request: Request, course: str) -> HttpResponse:
    wanted = get_object_or_404(Course, slug=course, published=True)
    try:
        enrolments.join(request.user, wanted, request.POST.get("code", ""))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(wanted)


@require_POST
def dismiss_notices(request: Request, course: str) -> HttpResponse:
    enrolment = enrolments.member(request.user, course)
    shown = [int(pk) for pk in request.POST.getlist("notice") if pk.isdecimal() and len(pk) < 18]
    enrolment.notices.filter(pk__in=shown).update(seen=True)
    return HttpResponse() if is_htmx(request) else redirect(enrolment.course)
