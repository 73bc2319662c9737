"""Instructors putting people into a course."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from courseapp.errors import Refusal
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment, Invitation, Role
from courseapp.models.users import User
from courseapp.services.enrolments import enrol
from courseapp.services.locks import lock_course
from courseapp.services.rosters import Entry
from courseapp.services.scores import settle_newcomers


@dataclass
class Report:
    enrolled: int = 0
    invited: int = 0
    skipped: list[tuple[Entry, str]] = field(default_factory=list)


@transaction.atomic
def add_students(course: Course, entries: Sequence[Entry]) -> Report:
    """Those with accounts are enrolled now, and the others when they sign up."""
    lock_course(course.pk)
    users = dict(User.objects.values_list("email", "pk"))
    taken = dict.fromkeys(course.invitations.values_list("email", flat=True), "already on the roster")
    for email, active in course.enrolments.values_list("user__email", "active"):
        taken[email] = (
            "already enrolled" if active else "taken out of the course earlier; put them back on their page"
        )
    enrolments, invitations, report = [], [], Report()
    for entry in entries:
        if why := entry.problem or taken.get(entry.email):
            report.skipped.append((entry, why))
        elif entry.email in users:
            enrolments.append(
                Enrolment(course=course, user_id=users[entry.email], student_number=entry.number)
            )
        else:
            invitations.append(
                Invitation(course=course, email=entry.email, name=entry.name, student_number=entry.number)
            )
        taken.setdefault(entry.email, f"the same as line {entry.line}")
    settle_newcomers(course, [each.pk for each in Enrolment.objects.bulk_create(enrolments)])
    Invitation.objects.bulk_create(invitations)
    report.enrolled, report.invited = len(enrolments), len(invitations)
    return report


def add_person(course: Course, email: str, role: Role) -> str:
    """Returns what happened, in words."""
    user = User.objects.filter(email=email.lower()).first()
    if user is not None:
        set_role(enrol(user, course, role), role, active=True)
        return f"{user} is in the course as {role.label.lower()}."
    if role is not Role.STUDENT:
        raise Refusal(f"Nobody has signed up as {email}. Staff need an account before they can be added.")
    course.invitations.get_or_create(email=email.lower())
    return f"{email} will be enrolled on signing up."


@transaction.atomic
def set_role(enrolment: Enrolment, role: Role, *, active: bool) -> None:
    course = lock_course(enrolment.course_id)
    instructors = list(course.enrolments.filter(role=Role.INSTRUCTOR, active=True))
    if instructors == [enrolment] and not (active and role is Role.INSTRUCTOR):
        raise Refusal("A course keeps at least one instructor. Add another first.")
    Enrolment.objects.filter(pk=enrolment.pk).update(role=role, active=active, posing=False)
