"""Every student's grades, for a page at a time or all at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from courseapp.models.answers import Score
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment
from courseapp.services.grades import Grade, Total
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
        scores = Score.objects.filter(enrolment__in=self._enrolments, lesson__in=lessons)
        points = dict(scores.values_list("enrolment_id").annotate(Sum("points")))
        return sorted(students, key=lambda each: round(points.get(each.pk, 0), 6), reverse=backward)

    def rows(self, students: Sequence[Student] | None = None) -> Iterator[Row]:
        chosen = self._enrolments if students is None else [each.pk for each in students]
        points: defaultdict[int, dict[int, float]] = defaultdict(dict)
        sums = Score.objects.filter(enrolment__in=chosen).values_list("enrolment_id", "lesson_id")
        for student, lesson, total in sums.annotate(Sum("points")):
            points[student][lesson] = total
        columns = [lesson.pk for lesson in self.lessons]
        for each in self.students() if students is None else students:
            own = points[each.pk]
            yield Row(each, self.total.grade(own), [own.get(pk) for pk in columns])

    def table(self) -> Iterator[Sequence[object]]:
        """For a spreadsheet, with the figures rounded as pages show them."""
        titles = [f"{lesson.title} (out of {printed(lesson.points, 2)})" for lesson in self.lessons]
        yield ["Name", "Email", "Student number", "Percent", "Points", "Out of", *titles]
        for row in self.rows():
            figures = [_shown(each, 2) for each in (*row.grade, *row.points)]
            yield [*row.student[1:], _shown(row.grade.percent, 1), *figures]


@lru_cache(maxsize=4096)
def _shown(figure: float | None, places: int) -> Decimal | None:
    return None if figure is None else Decimal(printed(round(figure, 6), places))
