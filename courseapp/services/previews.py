"""What applying a change would do to students. It writes nothing, and judges as the regrade will."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from difflib import unified_diff
from typing import NamedTuple

from django.utils import timezone

from courseapp.content.keys import alike_variants
from courseapp.grading.judge import describe
from courseapp.grading.score import Answer, Revision
from courseapp.models.changes import Change
from courseapp.models.jobs import Job
from courseapp.models.questions import Question
from courseapp.services.alike import Student, alike_work, listed
from courseapp.services.pages import request_figures
from courseapp.services.plans import Move, Plan
from courseapp.services.regrades import Effect, effect
from courseapp.services.revisions import next_revision
from courseapp.services.scores import Lineage, lineages
from courseapp.services.statistics import students_of

ANSWERS_SHOWN = 12


class Side(NamedTuple):
    """A question's marking before or after."""

    revision: Revision
    accepted: dict[str, list[str]]
    rule: str


class AnswerRow(NamedTuple):
    answer: str
    variant: str
    students: int
    before: str
    after: str


@dataclass
class Impact:
    question: Question
    before: Side
    after: Side
    gains: list[tuple[Student, Effect]] = field(default_factory=list)
    losses: list[tuple[Student, Effect]] = field(default_factory=list)
    """These happen only if the instructor lets scores fall."""
    attempts_returned: int = 0
    locked_out: int = 0
    """Of those who get attempts back, how many can't use them because the lesson has closed."""
    answers: list[AnswerRow] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        return alike_variants(self.after.revision.keys or {}, self.after.revision.marking.rule)

    @property
    def most(self) -> int:
        return max(row.students for row in self.answers)


def impacts(change: Change, plan: Plan) -> list[Impact]:
    lowering = copy(change)
    lowering.keep_better = False
    students = listed(students_of(change.course))
    moves = {move.question.pk: move for move in plan.live_moves if move.question}
    found = {each.question.pk: each for each in lineages(moves)}
    return [_impact(lowering, move, found[pk], students) for pk, move in moves.items()]


def _impact(change: Change, move: Move, lineage: Lineage, students: Sequence[Student]) -> Impact:
    question, revisions = lineage.question, [*lineage.grading, next_revision(change, move).grading]
    old, new = revisions[-2:]
    impact = Impact(question, _side(question, old), _side(question, new))
    counts = Counter[tuple[str, str, str, str]]()
    for work, alike in alike_work(change.course, question, revisions, students):
        result = effect(work, revisions)
        if result.after.points != result.before.points:
            moved = impact.gains if result.after.points > result.before.points else impact.losses
            moved.extend((student, result) for student in alike)
        if result.attempts_returned:
            impact.attempts_returned += len(alike)
            impact.locked_out += len(alike) * work.enrolment.is_locked_out(question.lesson, timezone.now())
        counts.update({_both_verdicts(answer, old, new): len(alike) for answer in work.answers})
    for moved in (impact.gains, impact.losses):
        moved.sort(key=lambda each: each[0].name.casefold())
    # Answers whose verdict changes come first.
    rows = sorted(counts.items(), key=lambda row: (row[0][2] == row[0][3], -row[1], row[0]))
    impact.answers = [
        AnswerRow(question.spelled(value), variant, count, was.replace("_", " "), now.replace("_", " "))
        for (value, variant, was, now), count in rows[:ANSWERS_SHOWN]
    ]
    return impact


def _both_verdicts(answer: Answer, old: Revision, new: Revision) -> tuple[str, str, str, str]:
    before, after = old.verdict(answer.text, answer.variant), new.verdict(answer.text, answer.variant)
    return after.value or answer.text, answer.variant, before.outcome, after.outcome


def figures_for(change: Change, plan: Plan) -> list[Job]:
    """The jobs for the figures that follow a changed experiment, which may no longer give them."""
    rerun = {move.lesson for move in plan.live_moves if move.recompute and move.datasets}
    return [
        request_figures(change.course, lesson, plan.digests(lesson.figures.datasets))
        for lesson in plan.parsed.lessons
        if lesson.slug in rerun and lesson.figures.values
    ]


def _side(question: Question, revision: Revision) -> Side:
    return Side(revision, question.accepted_by(revision), describe(revision.marking.rule))


def differences(change: Change) -> dict[str, list[str]]:
    """For each file, its changed lines with a little context."""
    return {
        name: list(unified_diff((old or "").splitlines(), (new or "").splitlines(), n=2, lineterm=""))[2:]
        for name, (old, new) in change.texts.items()
    }
