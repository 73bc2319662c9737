"""The lock on a course, and the batches that keep students from waiting long for theirs."""

from collections.abc import Sequence
from typing import TypeVar

from courseapp.models.courses import Course

T = TypeVar("T")


def lock_course(course_id: int) -> Course:
    """The course as it now stands, locked until the transaction ends."""
    return Course.objects.select_for_update(no_key=True).get(pk=course_id)


def in_batches(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]
