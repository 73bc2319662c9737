"""The names of lessons' files, which set their order. A lesson that is renamed keeps its answers."""

import re
from collections.abc import Mapping, Sequence

from django.db import transaction

from courseapp.content.folder import is_lesson
from courseapp.errors import Refusal
from courseapp.models.courses import Course, Lesson
from courseapp.models.users import User
from courseapp.services.changes import propose
from courseapp.services.locks import lock_course
from courseapp.services.plans import lesson_file


@transaction.atomic
def rename_lesson(lesson: Lesson, slug: str, author: User) -> None:
    course = lock_course(lesson.course_id)
    if not is_lesson(lesson_file(slug)) or course.lessons.filter(slug=slug).exists():
        raise Refusal(f"The name {slug} is taken, or was that of a lesson which has been removed.")
    _rename(course, lesson, slug)
    propose(course, author, f"{lesson_file(lesson.slug)} renamed {lesson_file(slug)}")


def follow_renames(course: Course, texts: Mapping[str, str]) -> None:
    """A file that has gone is the same lesson as a new one with its title and ids."""
    lessons = {lesson_file(each.slug): each for each in course.lessons.defer("page")}
    new = {_identity(text): name for name, text in texts.items() if is_lesson(name) and name not in lessons}
    for name, lesson in lessons.items():
        if name not in texts and not lesson.removed and (renamed := new.pop(_identity(lesson.source), None)):
            _rename(course, lesson, renamed.removesuffix(".md"))


def _rename(course: Course, lesson: Lesson, slug: str) -> None:
    """Its changes follow it, so that they can still be applied or undone."""
    old, new = lesson_file(lesson.slug), lesson_file(slug)
    course.lessons.filter(pk=lesson.pk).update(slug=slug)
    for change in course.changes.filter(texts__has_key=old).iterator(20):
        change.texts[new] = change.texts.pop(old)
        change.save(update_fields=["texts"])


def _identity(text: str) -> frozenset[str]:
    return frozenset(line.strip() for line in re.findall(r"(?m)^(?:title|id):.*", text))


def slug_after(slugs: Sequence[str], name: str) -> str:
    """A file stem that sorts after all of these, numbered as they are."""
    last = max(slugs, default="00")
    digits = last[: len(last) - len(last.lstrip("0123456789"))]
    numbered = f"{int(digits or 0) + 1:0{len(digits)}d}-{name}"
    return numbered if numbered > last else f"{last}-{name}"
