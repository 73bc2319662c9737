"""Changing deadlines. Scores follow them, but none falls unless the instructor has agreed to that."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from courseapp.errors import Refusal
from courseapp.models.answers import Score, Submission
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment
from courseapp.services.league_scores import would_lose_credit
from courseapp.services.regrades import request_regrade
from courseapp.services.scores import lineages, work_on
from courseapp.services.statistics import students_of


class ScoresWouldFall(Refusal):
    def __init__(self, students: int, why: str = "answered after the due date") -> None:
        who = "1 student, who" if students == 1 else f"{students} students, who"
        super().__init__(f"This lowers the score of {who} {why}. Nothing was saved.")


@contextmanager
def rescheduling(course: Course, *, may_lower: bool, student: Enrolment | None = None) -> Iterator[None]:
    """Save new dates, policy or extensions inside this. They are undone if it raises `ScoresWouldFall`."""
    only = None if student is None else [student.pk]
    with transaction.atomic():
        released = _released(course)
        yield
        earned = Score.objects.filter(
            lesson__in=released - _released(course), enrolment__in=students_of(course), points__gt=0
        )
        if not may_lower and (count := earned.values("enrolment").distinct().count()):
            raise ScoresWouldFall(count, "earned points in a lesson that would no longer be open")
        if not may_lower and (losers := _losers(course, only) | would_lose_credit(course, only)):
            raise ScoresWouldFall(len(losers))
        request_regrade(course, enrolment_ids=only)


def _released(course: Course) -> set[int]:
    return {lesson.pk for lesson in course.lessons.defer("source", "page") if lesson.is_released}


def _losers(course: Course, only: Collection[int] | None) -> set[int]:
    students = students_of(course) if only is None else students_of(course).filter(pk__in=only)
    late = Submission.objects.filter(enrolment__in=students, at__gt=F("question__lesson__due_at"))
    questions = lineages(list(late.values_list("question_id", flat=True).distinct()))
    scores = Score.objects.filter(
        enrolment__in=late.values("enrolment"), question__in=late.values("question")
    )
    had = {
        (who, question): points
        for who, question, points in scores.values_list("enrolment", "question", "points")
    }
    return {
        work.enrolment.pk
        for work, lineage in work_on(questions, list(students.filter(pk__in=late.values("enrolment"))))
        if float(work.standing(lineage.grading).points) < had.get((work.enrolment.pk, work.question.pk), 0)
    }


def grant_extension(student: Enrolment, lesson: str, days: int, *, may_lower: bool) -> None:
    """`lesson` is a lesson's id or "all". No days withdraws the extension."""
    with rescheduling(student.course, may_lower=may_lower, student=student):
        row = Enrolment.objects.select_for_update(no_key=True).get(pk=student.pk)
        row.extensions = {key: n for key, n in {**row.extensions, lesson: days}.items() if n}
        row.save(update_fields=["extensions"])
