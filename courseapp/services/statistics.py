"""How a class is doing on each question. Staff's own answers are left out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.db.models import IntegerField, QuerySet
from django.db.models.functions import Cast

from courseapp.grading.suspicion import MANY_OF_THE_STRONG, Response, Suspicion, suspicion
from courseapp.grading.types import Outcome
from courseapp.models.answers import Score, Submission
from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment, Role
from courseapp.models.questions import Question

JUDGED = (Outcome.CORRECT, Outcome.INCORRECT)


class Figures(NamedTuple):
    students: int = 0
    facility: float | None = None
    """The percentage of those who tried that got it right."""
    discrimination: float | None = None
    """The correlation of getting it right with doing well on the other questions."""
    attempts: float | None = None


class Tally(NamedTuple):
    variant: str
    value: str
    students: int
    accepted: bool
    cause: str


def students_of(course: Course) -> QuerySet[Enrolment]:
    return course.enrolments.filter(role=Role.STUDENT, active=True)


def questions_of(course: Course) -> QuerySet[Question]:
    questions = Question.objects.filter(lesson__course=course, removed=False)
    questions = questions.select_related("key__job", "lesson").defer("lesson__source", "lesson__page")
    return questions.order_by("lesson__position", "position")


class ClassResults:
    def __init__(self, course: Course) -> None:
        self._student_ids = set(students_of(course).values_list("pk", flat=True))
        tried = Score.objects.filter(
            enrolment__in=students_of(course), attempts__gt=0, question__isnull=False
        )
        rows = tried.values_list("enrolment_id", "question_id", "attempts", Cast("solved", IntegerField()))
        table = np.fromiter(chain.from_iterable(rows.iterator(20_000)), int).reshape(-1, 4)
        self._students, self._questions, self._attempts, self._solved = np.ascontiguousarray(table.T)

    @cached_property
    def _strength(self) -> np.ndarray:
        """Beside each score, how its student does elsewhere. Needing several attempts counts for less."""
        _, student = np.unique(self._students, return_inverse=True)
        merit = self._solved / np.maximum(self._attempts, 1)
        elsewhere = np.bincount(student, merit)[student] - merit
        strength: np.ndarray = (elsewhere + 0.5) / np.bincount(student)[student]
        return strength

    def figures(self, question: Question) -> Figures:
        rows = np.flatnonzero(self._questions == question.pk)
        if not len(rows):
            return Figures()
        solved, strength = self._solved[rows], self._strength[rows]
        varies = len(rows) > 2 and np.ptp(solved) and np.ptp(strength)
        discrimination = float(np.corrcoef(solved, strength)[0, 1]) if varies else None
        return Figures(len(rows), 100 * solved.mean(), discrimination, self._attempts[rows].mean())

    def suspicions(self, questions: Sequence[Question]) -> dict[int, Suspicion]:
        """By question, for those whose key looks wrong and hasn't been cleared."""
        open_to_doubt = [each for each in questions if self._is_open_to_doubt(each)]
        given = _answers([each.pk for each in open_to_doubt], self._student_ids)
        found = {
            each.pk: suspicion(self._responses(each, given[each.pk]), each.current.grading.marking.rule)
            for each in open_to_doubt
        }
        return {pk: doubt for pk, doubt in found.items() if doubt}

    def _is_open_to_doubt(self, question: Question) -> bool:
        """No answer need be read where nearly all of the strong were right at once."""
        key, rows = question.current, np.flatnonzero(self._questions == question.pk)
        if key.grading.marking.status != "graded" or question.cleared == key.number or not len(rows):
            return False
        strong = rows[self._strength[rows] >= np.median(self._strength[rows])]
        stumbled = (self._solved[strong] == 0) | (self._attempts[strong] > 1)
        return bool(stumbled.mean() >= MANY_OF_THE_STRONG)

    def _responses(self, question: Question, given: list[tuple[int, str, str]]) -> list[Response]:
        rows = self._questions == question.pk
        unheard = dict(zip(self._students[rows].tolist(), self._strength[rows].tolist(), strict=True))
        revision, responses = question.current.grading, []
        for student, variant, text in given:
            if student in unheard and (verdict := revision.verdict(text, variant)).outcome in JUDGED:
                accepted = verdict.outcome is Outcome.CORRECT
                responses.append(Response(variant, verdict.value, accepted, unheard.pop(student)))
        return responses

    def tallies(self, question: Question) -> list[Tally]:
        """How many students gave each answer, the commonest first."""
        revision = question.current.grading
        verdicts = {
            (student, variant, revision.verdict(text, variant))
            for student, variant, text in _answers([question.pk], self._student_ids)[question.pk]
        }
        counts = Counter((variant, v.value, v.outcome) for _, variant, v in verdicts if v.outcome in JUDGED)
        return [
            Tally(variant, value, count, outcome is Outcome.CORRECT, question.near_miss(variant, value)[0])
            for (variant, value, outcome), count in sorted(
                counts.items(), key=lambda item: (-item[1], item[0])
            )
        ]


def causes(tallies: Sequence[Tally]) -> list[tuple[str, int]]:
    counts = Counter[str]()
    for tally in tallies:
        if tally.cause and not tally.accepted:
            counts[tally.cause] += tally.students
    return counts.most_common()


def _answers(
    question_ids: Collection[int], students: set[int]
) -> defaultdict[int, list[tuple[int, str, str]]]:
    rows = Submission.objects.filter(question_id__in=question_ids).order_by("pk")
    given: defaultdict[int, list[tuple[int, str, str]]] = defaultdict(list)
    for question, student, variant, text in rows.values_list(
        "question_id", "enrolment_id", "variant", "text"
    ):
        if student in students:
            given[question].append((student, variant, text))
    return given
