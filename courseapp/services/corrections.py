"""Each correction is an edit to the course's text, proposed as a change and previewed like any other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from courseapp.content.answers import EVERY_VARIANT
from courseapp.content.edit import Changes, question_fields, set_course_fields, set_fields
from courseapp.content.experiments import SHORTCUTS
from courseapp.content.folder import COURSE_FILE
from courseapp.errors import Refusal
from courseapp.grading.reading import read_number
from courseapp.grading.rounding import spelled
from courseapp.models.changes import Change
from courseapp.models.courses import Course
from courseapp.models.questions import Question
from courseapp.models.users import User
from courseapp.services.changes import propose
from courseapp.services.plans import current_texts, lesson_file, parsed
from courseapp.services.statistics import questions_of
from engine.spec import Experiment

Edit = Callable[[dict[str, Any]], Changes]
"""From a question's fields as they are written, the ones to change."""


def correct(question: Question, author: User, summary: str, edit: Edit) -> Change:
    course, file = question.lesson.course, lesson_file(question.lesson.slug)
    texts = current_texts(course)
    edited = set_fields(texts[file], question.slug, edit(question_fields(texts[file], question.slug)))
    if question_fields(edited, question.slug) == question_fields(texts[file], question.slug):
        raise Refusal("That is how the question stands already.")
    summary = f"{question.title}: {summary}"
    return propose(course, author, summary, texts={file: edited}, edited_from=texts, always_preview=True)


def accepting(question: Question, answers: Iterable[tuple[str, str]]) -> Edit:
    """Accept further answers, each in one variant. The empty label stands for all of them."""
    marking = question.current.grading.marking
    keys = {"": marking.also, **marking.also_in}
    listed = {label: [*map(spelled, key.numbers), *key.choices] for label, key in keys.items()}
    for label, answer in answers:
        listed[label] = list(dict.fromkeys([*listed.get(label, []), answer]))
    written = {label or EVERY_VARIANT: _written(question, each) for label, each in listed.items() if each}
    return lambda fields: {"accept": written[EVERY_VARIANT] if [*written] == [EVERY_VARIANT] else written}


def overriding(question: Question, answers: Sequence[str]) -> Edit:
    return lambda fields: {"key": {**fields["key"], "value": _written(question, answers)}, "accept": None}


def experiment_of(question: Question) -> Experiment | None:
    """The experiment behind a question, or the first of its sweep, even where a value overrides it."""
    (lesson,) = (each for each in parsed(question.lesson.course).lessons if each.slug == question.lesson.slug)
    return next((run for each in lesson.questions if each.id == question.slug for run in each.runs), None)


def rerunning(settings: Mapping[str, object]) -> Edit:
    """Change the experiment for this question alone, and drop any value that overrode its result."""

    def edit(fields: dict[str, Any]) -> Changes:
        key = {name: value for name, value in fields["key"].items() if name != "value"}
        changes = dict(key.get("with") or {})
        if "test" in settings:  # These shortcuts would win over the new test.
            changes = {name: value for name, value in changes.items() if name not in SHORTCUTS}
        return {"key": {**key, "with": {**changes, **settings}} if settings else key}

    return edit


def _written(question: Question, answers: Sequence[str]) -> list[object]:
    kind = question.current.grading.marking.rule.kind
    if kind == "number":
        return [read_number(each, "percent").value for each in answers]
    return [each.split("\n") if kind == "multiple" else each for each in answers]


def round_whole_course(course: Course, author: User, places: Sequence[int], own_rules_too: bool) -> Change:
    before = current_texts(course)
    texts = {**before, COURSE_FILE: set_course_fields(before[COURSE_FILE], {"places": list(places)})}
    for question in questions_of(course) if own_rules_too else ():
        file = lesson_file(question.lesson.slug)
        if "places" in question_fields(texts[file], question.slug):
            texts[file] = set_fields(texts[file], question.slug, {"places": None})
    summary = f"The course's rounding: {', '.join(map(str, places))} decimal places"
    return propose(course, author, summary, texts=texts, edited_from=before, always_preview=True)
