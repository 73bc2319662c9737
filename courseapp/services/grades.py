"""Adding scores up. The outline, the gradebook and its export share these rules."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Sum

from courseapp.models.courses import Lesson
from courseapp.models.enrolments import Enrolment


class Grade(NamedTuple):
    points: float
    possible: float

    @property
    def percent(self) -> float:
        """Points kept from a voided question can pass the total, but a grade stops at 100."""
        return min(100.0, round(100 * self.points / self.possible, 6)) if self.possible else 0.0


class Total:
    """Released lessons count, and so do the points that students keep from a removed one."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lessons = [lesson for lesson in lessons if lesson.is_released or lesson.removed]
        self.lesson_ids = [lesson.pk for lesson in self.lessons]
        self.possible = sum(lesson.points for lesson in self.lessons)

    def grade(self, points_by_lesson: Mapping[int, float]) -> Grade:
        return Grade(sum(points_by_lesson.get(pk, 0) for pk in self.lesson_ids), self.possible)


def points_by_lesson(enrolment: Enrolment) -> dict[int, float]:
    return dict(enrolment.scores.values_list("lesson_id").annotate(Sum("points")))


def refresh_worth(lesson: Lesson) -> None:
    """Call this when a lesson's questions or leagues have changed."""
    markings = [question.current.grading.marking for question in lesson.questions.select_related("key")]
    questions = sum(marking.points for marking in markings if marking.status != "void")
    lesson.points = float(questions) + sum(league.points for league in lesson.leagues.all())
    lesson.save(update_fields=["points"])
