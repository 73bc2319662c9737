"""Instructors putting people into a course."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from courseapp.errors import Refusal
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment, Invitation, Role
from courseapp.models.users import User
from courseapp.services.accounts import confirmed_users, is_confirmed
from courseapp.services.enrolments import admit, enrol
from courseapp.services.locks import lock_course
from courseapp.services.rosters import Entry
from courseapp.services.scores import settle_newcomers


@dataclass
class Report:
    enrolled: int = 0
    invited: int = 0
    numbered: int = 0
    skipped: list[tuple[Entry, str]] = field(default_factory=list)


@transaction.atomic
def add_students(course: Course, entries: Sequence[Entry]) -> Report:
    """Those with a confirmed address are enrolled now, and the others wait on the roster."""
    lock_course(course.pk)
    users = dict(confirmed_users().values_list("email", "pk"))
    taken = dict.fromkeys(course.invitations.values_list("email", flat=True), "already on the roster")
    for email, active in course.enrolments.values_list("user__email", "active"):
        taken[email] = (
            "already enrolled" if active else "taken out of the course earlier; put them back on their page"
        )
    enrolments, invitations, report = [], [], Report(numbered=_number_the_enrolled(course, entries))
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


def _number_the_enrolled(course: Course, entries: Sequence[Entry]) -> int:
    """Students who enrolled themselves have no student number until a roster brings it."""
    numbers = {entry.email: entry.number for entry in reversed(entries) if entry.number}
    lacking = course.enrolments.filter(student_number="").order_by("pk").values_list("pk", "user__email")
    numbered = [Enrolment(pk=pk, student_number=numbers[email]) for pk, email in lacking if email in numbers]
    return Enrolment.objects.bulk_update(numbered, ["student_number"], batch_size=500)


def add_person(course: Course, email: str, role: Role, vouched: bool = False) -> str:
    """Returns what happened, in words. `vouched` says that the instructor knows whose account it is."""
    user = User.objects.filter(email=email.lower()).first()
    if user is None and role is not Role.STUDENT:
        raise Refusal(f"Nobody has signed up as {email}. Staff need an account before they can be added.")
    if user is None:
        course.invitations.get_or_create(email=email.lower())
        return f"{email} is on the roster, and can now sign up."
    if not (vouched or is_confirmed(user)):
        raise Refusal(
            f"“{user}” signed up with this address on {user.joined.day} {user.joined:%B %Y}, "
            "but the site couldn't check that it is theirs. Ask them, and then tick the box."
        )
    admit(course, [user.pk])
    set_role(enrol(user, course, role), role, active=True)
    return f"{user} is in the course as {role.label.lower()}."


@transaction.atomic
def set_role(enrolment: Enrolment, role: Role, *, active: bool) -> None:
    course = lock_course(enrolment.course_id)
    instructors = list(course.enrolments.filter(role=Role.INSTRUCTOR, active=True))
    if instructors == [enrolment] and not (active and role is Role.INSTRUCTOR):
        raise Refusal("A course keeps at least one instructor. Add another first.")
    Enrolment.objects.filter(pk=enrolment.pk).update(role=role, active=active, posing=False)
