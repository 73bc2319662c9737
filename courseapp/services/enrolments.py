"""Who is in a course, and in what role."""

import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from courseapp.errors import NotEnrolled, Refusal
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment, Invitation, Role
from courseapp.models.users import User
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
    for invitation in Invitation.objects.filter(email=user.email.lower()).select_related("course"):
        with transaction.atomic():
            enrolment = enrol(user, invitation.course)
            enrolment.student_number = invitation.student_number or enrolment.student_number
            enrolment.save(update_fields=["student_number"])
            invitation.delete()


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
