"""Every student's grades, for a page at a time or all at once."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment
from courseapp.services.grades import Grade, Total
from courseapp.services.roll import Roll
from courseapp.services.statistics import students_of
from engine.printing import printed


class Student(NamedTuple):
    pk: int
    name: str
    email: str
    number: str


class Row(NamedTuple):
    student: Student
    grade: Grade
    points: list[float | None]
    """By lesson, with None where the student has answered nothing."""


def matching(people: QuerySet[Enrolment], search: str) -> QuerySet[Enrolment]:
    for word in search.replace("\0", " ").split()[:8]:
        people = people.filter(
            Q(user__name__icontains=word) | Q(user__email__icontains=word) | Q(student_number__icontains=word)
        )
    return people


class Gradebook:
    def __init__(self, course: Course, search: str = "") -> None:
        self.total = Total(course.lessons.defer("source", "page"))
        self.lessons = [lesson for lesson in self.total.lessons if lesson.points or not lesson.removed]
        self._enrolments = matching(students_of(course), search)

    def students(self, order: str = "name") -> list[Student]:
        """`order` is "name", "total" or a lesson's id, with a leading minus sign to reverse it."""
        rows = self._enrolments.values_list("pk", "user__name", "user__email", "student_number")
        students = sorted(map(Student._make, rows), key=lambda each: (each.name.casefold(), each.email))
        column, backward = order.removeprefix("-"), order.startswith("-")
        lessons = [pk for pk in self.total.lesson_ids if column in ("total", str(pk))]
        if not lessons:
            return students[::-1] if backward else students
        totals = np.nansum(_points(students, lessons), axis=1).round(6)
        return [students[at] for at in np.argsort(-totals if backward else totals, kind="stable").tolist()]

    def rows(self, students: Sequence[Student]) -> Iterator[Row]:
        points = _points(students, self.total.lesson_ids)
        totals = np.nansum(points, axis=1).tolist()
        shown = points[:, [self.total.lesson_ids.index(lesson.pk) for lesson in self.lessons]]
        cells = np.where(np.isnan(shown), np.array(None), shown).tolist()
        for student, total, own in zip(students, totals, cells, strict=True):
            yield Row(student, Grade(total, self.total.possible), own)

    def table(self) -> Iterator[Sequence[object]]:
        """For a spreadsheet, with the figures rounded as pages show them."""
        titles = [f"{lesson.title} (out of {printed(lesson.points, 2)})" for lesson in self.lessons]
        yield ["Name", "Email", "Student number", "Percent", "Points", "Out of", *titles]
        for student, grade, points in self.rows(self.students()):
            yield [*student[1:], _shown(grade.percent, 1), *map(_shown, (*grade, *points))]


def _points(students: Sequence[Student], lesson_ids: Sequence[int]) -> np.ndarray:
    """By student and lesson, with NaN where they have no score."""
    ids = [each.pk for each in students]
    roll, columns = Roll(ids), {pk: at for at, pk in enumerate(lesson_ids)}
    points, scored = np.zeros((len(columns), len(roll))), np.zeros((len(columns), len(roll)), bool)
    for same in roll.scores(lesson_ids):
        np.add.at(points[columns[same.lesson]], same.students, same.points)
        scored[columns[same.lesson], same.students] = True
    return np.where(scored, points, np.nan).T[np.searchsorted(roll.ids, ids)]


@lru_cache(maxsize=4096)
def _shown(figure: float | None, places: int = 2) -> Decimal | None:
    return None if figure is None else Decimal(printed(round(figure, 6), places))
