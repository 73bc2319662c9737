"""The lock on a course, and the batches that keep students from waiting long for theirs."""

from collections.abc import Sequence

from courseapp.models.courses import Course


def lock_course(course_id: int) -> Course:
    """The course as it now stands, locked until the transaction ends."""
    return Course.objects.select_for_update(no_key=True).get(pk=course_id)


def in_batches(ids: Sequence[int], size: int) -> list[list[int]]:
    return [list(ids[start : start + size]) for start in range(0, len(ids), size)]
