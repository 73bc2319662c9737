"""A lesson as its author is typing it: its faults, its page and its keys. The course is left as it is."""

from typing import NamedTuple

import msgspec

from courseapp.content import model as content
from courseapp.content.faults import CourseError, Fault
from courseapp.content.page import Page, QuestionSlot
from courseapp.content.render import render_lesson
from courseapp.errors import Refusal
from courseapp.grading.judge import describe
from courseapp.models.changes import Change
from courseapp.models.courses import Course
from courseapp.models.jobs import Job
from courseapp.models.questions import KeyRevision, Question
from courseapp.services.keys import request_trial, warnings_about
from courseapp.services.pages import request_figures
from courseapp.services.plans import Plan, current_texts, lesson_file, plan_for
from engine.arrays import Json


class Proof(NamedTuple):
    """A question with its key. The rows are unsaved."""

    question: Question
    line: int
    rule: str
    job: Job | None
    warnings: list[str]


class Draft(NamedTuple):
    faults: list[Fault]
    blocks: list[tuple[str, object]] = []
    pending: bool = False
    moves_live_keys: bool = False


def draft_of(course: Course, slug: str, text: str | None = None) -> Draft:
    """Without a text, the lesson as it is stored."""
    file = lesson_file(slug)
    texts = {} if text is None else {file: [current_texts(course).get(file), text]}
    try:
        plan = plan_for(Change(course=course, texts=texts))
    except CourseError as error:
        return Draft(list(error.faults))
    except Refusal as refusal:
        return Draft([Fault(file, 1, str(refusal))])
    (lesson,) = (each for each in plan.parsed.lessons if each.slug == slug)
    figures = request_figures(course, lesson, plan.digests(lesson.figures.datasets))
    page = render_lesson(lesson, figures.result)
    moved = [move.slug for move in plan.moves if move.lesson == slug and move.recompute]
    unmoved = Question.objects.filter(lesson__course=course, lesson__slug=slug).exclude(slug__in=moved)
    kept = dict(unmoved.values_list("slug", "key__keys"))
    proofs = {each.id: _proof(course, plan, lesson, each, page, kept) for each in lesson.questions}
    jobs = [(1, figures), *((proof.line, proof.job) for proof in proofs.values() if proof.job)]
    return Draft(
        faults=[Fault(file, line, job.error) for line, job in jobs if job.error],
        blocks=[(type(b).__name__, proofs[b.id] if isinstance(b, QuestionSlot) else b) for b in page.blocks],
        pending=any(job.is_pending for _, job in jobs),
        moves_live_keys=bool(plan.live_moves),
    )


def _proof(
    course: Course, plan: Plan, lesson: content.Lesson, parsed: content.Question, page: Page, kept: Json
) -> Proof:
    keys, job = kept.get(parsed.id) or msgspec.to_builtins(parsed.recipe.stated), None
    if keys is None:
        recipe, datasets = msgspec.to_builtins(parsed.recipe), plan.digests(parsed.recipe.datasets)
        job = request_trial(course, recipe, datasets, parsed.marking.rule)
        keys = job.result["keys"] if job.is_done and job.result else None
    key = KeyRevision(number=0, marking=msgspec.to_builtins(parsed.marking), keys=keys)
    text = msgspec.to_builtins(page.questions[parsed.id])
    question = Question(slug=parsed.id, position=lesson.questions.index(parsed), text=text, key=key)
    return Proof(question, parsed.line, describe(parsed.marking.rule), job, warnings_about(key, job))
