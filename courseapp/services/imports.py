"""Courses in and out of the site as files."""

from collections.abc import Mapping
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from courseapp.content.edit import set_course_fields
from courseapp.content.folder import (
    COURSE_FILE,
    DATASETS,
    ERRATA_FILE,
    dataset_files,
    read_folder,
    text_files,
)
from courseapp.content.parse import parse_course
from courseapp.content.starter import COURSES, starter_files
from courseapp.errors import Refusal
from courseapp.grading.deadlines import extended
from courseapp.models.changes import Change
from courseapp.models.courses import Course
from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.enrolments import Role
from courseapp.models.users import User
from courseapp.services.changes import propose
from courseapp.services.datasets import add_bundled, add_version, as_arff, store_content, usable_in
from courseapp.services.enrolments import enrol
from courseapp.services.errata import errata_text, read_errata
from courseapp.services.lesson_files import follow_renames
from courseapp.services.plans import current_texts, plan_for, sealed_by
from engine.data.bundled import bundled, bundled_files
from engine.data.read import read_bytes
from engine.errors import EngineError

BUNDLED_COURSE = COURSES / "data-mining"


@transaction.atomic
def import_course(slug: str, files: Mapping[str, bytes], author: User | None = None) -> Change:
    """Make or update the course with this slug. An update that moves a live key waits for its preview."""
    if not slug:
        raise Refusal("A course needs a name of letters or digits for its address.")
    course, _ = Course.objects.get_or_create(slug=slug[:80], defaults={"published": True})
    follow_renames(course, text_files(files))
    texts: dict[str, str | None] = {**dict.fromkeys(current_texts(course)), **text_files(files)}
    if errata := texts.pop(ERRATA_FILE, None):
        read_errata(course, errata)
    on_offer = usable_in(course)
    versions = {
        name: _version(course, name, content, on_offer.get(name), author)
        for name, content in dataset_files(files).items()
    }
    change = propose(course, author, "Import of the course's files", texts=texts, versions=versions)
    if not change.applied:  # A league's final set mustn't lie open while the change waits.
        finals = course.datasets.filter(name__in=sealed_by(course, plan_for(change)))
        finals.exclude(name__in=course.pins.values("name")).update(visibility=Dataset.Visibility.SEALED)
    return change


def _version(
    course: Course, name: str, content: bytes, present: DatasetVersion | None, author: User | None
) -> DatasetVersion:
    try:
        data = read_bytes(name, content)
    except EngineError as error:
        raise Refusal(f"{DATASETS}/{name}: {error}") from error
    if present and present.content_id == data.digest:
        return present
    dataset, _ = course.datasets.get_or_create(name=name, defaults={"visibility": Dataset.Visibility.COURSE})
    version = add_version(dataset, store_content(data), author)
    DatasetVersion.objects.filter(pk=version.pk).update(file=content)
    return version


def sample_files(title: str) -> dict[str, bytes]:
    """The starter course, with its data in case this site no longer offers that."""
    files = starter_files(title)
    lessons = parse_course(text_files(files), bundled_files()).lessons
    names = {name for lesson in lessons for name in lesson.datasets}
    return {**files, **{f"{DATASETS}/{name}": bundled_files()[name].read_bytes() for name in names}}


def course_files(course: Course) -> dict[str, bytes]:
    """All that makes the course, with each dataset that another site wouldn't have."""
    files = {name: text.encode() for name, text in current_texts(course).items()}
    if errata := errata_text(course):
        files[ERRATA_FILE] = errata
    for pin in course.pins.select_related("version"):
        version = pin.version
        if pin.name not in bundled_files() or bundled(pin.name).digest != version.content_id:
            files[f"{DATASETS}/{pin.name}"] = bytes(version.file or as_arff(version.content_id))
    return files


@transaction.atomic
def create_course(title: str, files: Mapping[str, bytes], instructor: User) -> Course:
    """A draft, at an address made from its title."""
    stem = slugify(title)[:70] or "course"
    taken = set(Course.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slug = next(each for n in count(1) if (each := stem if n == 1 else f"{stem}-{n}") not in taken)
    course = Course.objects.create(slug=slug, time_zone=timezone.get_current_timezone_name())
    titled = set_course_fields(text_files(files).get(COURSE_FILE, ""), {"title": title})
    import_course(slug, {**files, COURSE_FILE: titled.encode()}, instructor)
    enrol(instructor, course, Role.INSTRUCTOR)
    course.refresh_from_db()
    return course


@transaction.atomic
def copy_course(original: Course, title: str, instructor: User, days_later: int | None) -> Course:
    """For a new term: the corrected text and the settings, without the students or the errata."""
    files = {name: content for name, content in course_files(original).items() if name != ERRATA_FILE}
    course = create_course(title, files, instructor)
    for name in ("joining", "time_zone", "late_penalty", "late_days", "pass_mark"):
        setattr(course, name, getattr(original, name))
    course.save()
    sealed = original.pins.filter(version__dataset__visibility=Dataset.Visibility.SEALED).values("name")
    course.datasets.filter(name__in=sealed).update(visibility=Dataset.Visibility.SEALED)
    if days_later is not None:
        for slug, *dates in original.lessons.values_list("slug", "release_at", "due_at"):
            release, due = (date and extended(date, days_later, course.time_zone) for date in dates)
            course.lessons.filter(slug=slug).update(release_at=release, due_at=due)
    return course


@transaction.atomic
def stock_empty_site() -> None:
    """A site that holds nothing gets the bundled datasets and course."""
    if not (Dataset.objects.exists() or Course.objects.exists()):
        for name in bundled_files():
            add_bundled(name)
        import_course(BUNDLED_COURSE.name, read_folder(BUNDLED_COURSE))
