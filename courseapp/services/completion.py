"""Finishing a course."""

from collections.abc import Sequence

from courseapp.errors import Refusal
from courseapp.models.courses import Lesson
from courseapp.models.enrolments import Enrolment, Role
from courseapp.models.statements import Statement
from courseapp.services.grades import Grade, Total, points_by_lesson


def has_finished(enrolment: Enrolment, lessons: Sequence[Lesson], grade: Grade) -> bool:
    """Every lesson has been released, and the grade reaches the course's pass mark."""
    released = all(lesson.is_released for lesson in lessons if not (lesson.draft or lesson.removed))
    return released and grade.possible > 0 and grade.percent >= enrolment.course.pass_mark


def issue_statement(enrolment: Enrolment) -> Statement:
    """Asking again brings the grade on it up to date."""
    lessons = list(enrolment.course.lessons.defer("source", "page"))
    grade = Total(lessons).grade(points_by_lesson(enrolment))
    if enrolment.role != Role.STUDENT or enrolment.posing:
        raise Refusal("Statements are for students. Staff can see the keys.")
    if not has_finished(enrolment, lessons, grade):
        raise Refusal(
            f"A statement needs {enrolment.course.pass_mark}%, once every lesson has been released."
        )
    first = {"name": enrolment.user.name, "course_title": enrolment.course.title, "percent": grade.percent}
    return Statement.objects.update_or_create(
        enrolment=enrolment, defaults={"percent": grade.percent}, create_defaults=first
    )[0]
