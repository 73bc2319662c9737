"""What a change would make of a course, and which keys it would move. Nothing here writes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef

from courseapp.content import model as content
from courseapp.content.folder import COURSE_FILE
from courseapp.content.parse import parse_course
from courseapp.digests import digest
from courseapp.errors import Refusal
from courseapp.grading.types import Marking
from courseapp.models.answers import Score, Submission
from courseapp.models.changes import Change
from courseapp.models.courses import Course
from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.enrolments import Role
from courseapp.models.questions import Question
from courseapp.services.datasets import usable_in
from courseapp.services.merging import merged
from engine.arrays import Json


@dataclass(frozen=True)
class Move:
    """A question that needs a new revision of its key."""

    lesson: str
    slug: str
    question: Question | None
    """With its current key, unless the question is new."""
    marking: Marking
    recipe: Json
    datasets: dict[str, str]
    recompute: bool
    """Whether the key itself may differ, and not only how it is marked."""
    live: bool = False
    """Whether students' scores are at stake."""


@dataclass(frozen=True)
class Plan:
    texts: dict[str, str]
    versions: dict[str, DatasetVersion]
    parsed: content.Course
    moves: list[Move]
    hidden: list[str] = field(default_factory=list)
    """The titles of lessons that go back to being drafts, and take students' points out of their grades."""

    @property
    def live_moves(self) -> list[Move]:
        return [move for move in self.moves if move.live]

    @property
    def token(self) -> str:
        """Changes whenever a preview of this plan would have to be looked at again."""
        moves = [(m.question and m.question.key_id, m.marking, m.recipe, m.datasets) for m in self.live_moves]
        return digest(moves, self.hidden)

    def digests(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.versions[name].content_id for name in names}


def lesson_file(slug: str) -> str:
    return f"{slug}.md"


def current_texts(course: Course) -> dict[str, str]:
    lessons = course.lessons.filter(removed=False).values_list("slug", "source")
    texts = {lesson_file(slug): source for slug, source in lessons}
    return {COURSE_FILE: course.source, **texts} if course.source else texts


def parsed(course: Course) -> content.Course:
    return parse_course(current_texts(course), usable_in(course).keys())


def plan_for(change: Change) -> Plan:
    """Raises `CourseError` if the text has faults, and `Refusal` if it clashes with a later edit."""
    course = change.course
    edited: dict[str, str | None] = dict(current_texts(course))
    for name, (before, after) in change.texts.items():
        edited[name] = merged(name, before, after, edited.get(name))
    texts = {name: text for name, text in edited.items() if text is not None}
    chosen = DatasetVersion.objects.in_bulk([after for _, after in change.pins.values()])
    versions = usable_in(course) | {name: chosen[after] for name, (_, after) in change.pins.items()}
    plan = Plan(texts, versions, parse_course(texts, versions.keys()), [])
    sealed = sealed_by(course, plan)
    for lesson in plan.parsed.lessons:
        if shown := sorted(sealed.intersection(lesson.datasets)):
            raise Refusal(f"{lesson_file(lesson.slug)} would show students {shown[0]}, which is sealed.")
    plan.moves.extend(_moves(change, plan))
    drafts = [lesson.slug for lesson in plan.parsed.lessons if lesson.draft]
    earned = Score.objects.filter(lesson=OuterRef("pk"), enrolment__role=Role.STUDENT, points__gt=0)
    shown_now = course.lessons.filter(Exists(earned), slug__in=drafts, draft=False).defer("source", "page")
    plan.hidden.extend(lesson.title for lesson in shown_now if lesson.is_released)
    return plan


def sealed_by(course: Course, plan: Plan) -> set[str]:
    """The names that are sealed, or will be once the plan's leagues exist."""
    datasets = {name: version.dataset for name, version in plan.versions.items()}
    leagues = [league for lesson in plan.parsed.lessons for league in lesson.leagues]
    return {
        *(name for name, each in datasets.items() if each.visibility == Dataset.Visibility.SEALED),
        *(each.final for each in leagues if each.final),
        *(each.test for each in leagues if each.seal_percent and datasets[each.test].course_id == course.pk),
    }


def _moves(change: Change, plan: Plan) -> Iterator[Move]:
    stored = Question.objects.filter(lesson__course=change.course).select_related("key", "lesson")
    left = {(each.lesson.slug, each.slug): each for each in stored.defer("lesson__source", "lesson__page")}
    for lesson in plan.parsed.lessons:
        for new in lesson.questions:
            old = left.pop((lesson.slug, new.id), None)
            recipe, datasets = _as_stored(new.recipe), plan.digests(new.recipe.datasets)
            if old is None:
                yield Move(lesson.slug, new.id, None, new.marking, recipe, datasets, recompute=True)
                continue
            _keep_chosen_options(old, new)
            key = old.current
            recompute = (recipe, datasets) != (key.recipe, key.datasets) or old.pk in change.recompute
            if recompute or new.marking != key.grading.marking:
                live = _is_live(old, new.marking)
                yield Move(lesson.slug, new.id, old, new.marking, recipe, datasets, recompute, live)
    for (lesson_slug, slug), gone in left.items():
        key = gone.current
        if key.grading.marking.status != "void":
            void = msgspec.structs.replace(key.grading.marking, status="void")
            yield Move(lesson_slug, slug, gone, void, key.recipe, key.datasets, False, _is_live(gone, void))


def _as_stored(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _is_live(question: Question, marking: Marking) -> bool:
    if marking.status == "free":
        return question.lesson.course.enrolments.filter(role=Role.STUDENT).exists()
    return Score.objects.filter(question=question, enrolment__role=Role.STUDENT).exists()


def _keep_chosen_options(old: Question, new: content.Question) -> None:
    """An answer names its options by id, so an id that a student has chosen must stay."""
    dropped = {option for option, _ in old.wording.options} - set(new.option_ids)
    if dropped:
        given = Submission.objects.filter(question=old, enrolment__role=Role.STUDENT)
        chosen = {
            part for text in given.values_list("text", flat=True).distinct() for part in text.split("\n")
        }
        if lost := sorted(dropped & chosen):
            raise Refusal(
                f"Students chose the option {lost[0]!r} of {old.lesson.slug}/{old.slug}, so it must stay. "
                f"To reword it, write the options as a mapping and keep {lost[0]!r} as its id."
            )
