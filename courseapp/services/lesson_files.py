"""The names of lessons' files, which set their order. A lesson that is renamed keeps its answers."""

import re
from collections.abc import Collection, Iterator, Mapping
from string import ascii_lowercase

from django.db import transaction
from django.utils.text import slugify

from courseapp.content.folder import is_lesson
from courseapp.content.lessons import LONGEST_SLUG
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


def slug_last(course: Course, title: str) -> str:
    slugs = list(course.lessons.values_list("slug", flat=True))
    return slug_between(max(slugs, key=lesson_file, default=None), None, slugify(title) or "lesson", slugs)


def slug_after(lesson: Lesson, before: str | None) -> str:
    """A new name that puts a lesson straight after another, or first."""
    removed = dict(lesson.course.lessons.exclude(pk=lesson.pk).values_list("slug", "removed"))
    later = [each for each in removed if not removed[each] and lesson_file(each) > lesson_file(before or " ")]
    name = re.sub(r"^(\d+[a-z]*[._-])+", "", lesson.slug)
    return slug_between(before, min(later, key=lesson_file, default=None), name, removed)


def slug_between(before: str | None, after: str | None, name: str, taken: Collection[str] = ()) -> str:
    """The tidiest file stem that sorts between two others."""
    for prefix in _prefixes(before):
        slug = f"{prefix}-{name[:50]}"
        neighbours = [lesson_file(each) for each in (before, slug, after) if each]
        if neighbours == sorted(neighbours) and slug not in taken and len(slug) <= LONGEST_SLUG:
            return slug
    raise Refusal("The names of the files leave no room there. Rename this one or its neighbour.")


def _prefixes(before: str | None) -> Iterator[str]:
    """After 2-09-trees come 3 and 2-10, then 2-09b, 2-09c and so on."""
    if before is None:
        yield from ("01", "00", "0", "0-0", "0-0-0")
        return
    if numbering := re.match(r"\d+([.-]\d+)*", before):
        for number in re.finditer(r"\d+", numbering[0]):
            yield f"{before[: number.start()]}{int(number[0]) + 1:0{len(number[0])}d}"
        yield from (numbering[0] + letter for letter in ascii_lowercase[1:])
    yield f"{before}_"
