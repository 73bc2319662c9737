"""Who is in a course, and in what role."""

import secrets
from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from courseapp.errors import NotEnrolled, Refusal
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment, Role
from courseapp.models.users import User
from courseapp.services.accounts import confirmed_users
from courseapp.services.locks import lock_course
from courseapp.services.scores import locked, settle_newcomers


def member(user: User, course_slug: str, role: Role = Role.STUDENT, *, lock: bool = False) -> Enrolment:
    """The user's enrolment, with its course, if it has at least this role. Admins may visit any course."""
    found = Enrolment.objects.select_related("course").filter(course__slug=course_slug, user=user)
    enrolment = next(iter(found.select_for_update(of=["self"], no_key=True) if lock else found), None)
    if user.is_admin:
        enrolment = enrolment or _visit(user, course_slug)
        if enrolment.role < role or not enrolment.active:
            enrolment.role = Role.VISITING_ADMIN  # For this request only.
    elif enrolment is None or not enrolment.active or enrolment.role == Role.VISITING_ADMIN:
        raise NotEnrolled(course_slug)
    elif not (enrolment.course.published or enrolment.is_staff):
        raise Http404
    elif enrolment.role < role:
        raise PermissionDenied
    if enrolment.posing and role == Role.STUDENT:
        enrolment.role = Role.STUDENT  # For this request only.
    enrolment.user = user
    return enrolment


def _visit(admin: User, course_slug: str) -> Enrolment:
    course = Course.objects.filter(slug=course_slug).first()
    if course is None:
        raise Http404
    return enrol(admin, course, Role.VISITING_ADMIN)


@transaction.atomic
def enrol(user: User, course: Course, role: Role = Role.STUDENT) -> Enrolment:
    # Before the new row, as a roster's import does: in the other order the two could deadlock.
    lock_course(course.pk)
    enrolment, made = Enrolment.objects.get_or_create(course=course, user=user, defaults={"role": role})
    if made:
        settle_newcomers(course, [enrolment.pk])
    elif enrolment.role == Role.VISITING_ADMIN and role != Role.VISITING_ADMIN:
        enrolment.role = role
        enrolment.save(update_fields=["role"])
    return enrolment


def accept_invitations(user: User) -> None:
    """Anyone can type an address, so one that isn't confirmed waits for an instructor to `admit` it."""
    address = confirmed_users().filter(pk=user.pk).values("email")
    for course in Course.objects.filter(invitations__email__in=address):
        admit(course, [user.pk])


def claimants(course: Course) -> QuerySet[User]:
    """Those who have signed up with an address on the roster, and haven't confirmed it."""
    signed_up = User.objects.filter(email__in=course.invitations.values("email"), is_active=True)
    return signed_up.exclude(pk__in=confirmed_users())


@transaction.atomic
def admit(course: Course, user_ids: Collection[int]) -> int:
    """Give these users the places that the roster has for their addresses. Returns how many had one."""
    lock_course(course.pk)
    users = dict(User.objects.filter(pk__in=user_ids).values_list("email", "pk"))
    places = course.invitations.filter(email__in=users)
    numbers = {users[email]: number for email, number in places.values_list("email", "student_number")}
    joined = list(course.enrolments.filter(user__in=numbers).order_by("pk").select_for_update(no_key=True))
    for each in joined:
        each.student_number = numbers.pop(each.user_id) or each.student_number
        each.role = Role.STUDENT if each.role == Role.VISITING_ADMIN else each.role
    Enrolment.objects.bulk_update(joined, ["student_number", "role"])
    new = Enrolment.objects.bulk_create(
        Enrolment(course=course, user_id=pk, student_number=number) for pk, number in numbers.items()
    )
    settle_newcomers(course, [each.pk for each in new])
    return places.delete()[0]


@transaction.atomic
def pose_as_student(staff: Enrolment, posing: bool) -> None:
    """Each pose starts afresh, without the answers that this member of staff gave before."""
    if posing and Enrolment.objects.filter(pk=staff.pk, role__gt=Role.STUDENT).exists():
        lock_course(staff.course_id)
        locked([staff.pk])
        staff.scores.exclude(question=None).delete()
        staff.submissions.all().delete()
        settle_newcomers(staff.course, [staff.pk])
    Enrolment.objects.filter(pk=staff.pk).update(posing=posing)


def join(user: User, course: Course, code: str = "") -> Enrolment:
    """Enrol oneself, if the course lets one."""
    if course.joining == Course.Joining.ROSTER:
        raise Refusal("This course takes only the students on its roster. Ask its instructor to add you.")
    typed = "".join(code.split()).replace("-", "").upper()
    if course.joining == Course.Joining.CODE and not secrets.compare_digest(
        typed.encode(), course.code.encode()
    ):
        raise Refusal("That isn't this course's code. Check it with your instructor.")
    enrolment = enrol(user, course)
    if not enrolment.active:
        raise Refusal("An instructor removed you from this course. Ask them to add you again.")
    return enrolment
