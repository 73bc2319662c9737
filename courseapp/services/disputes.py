"""Students' disputes of their marks, and replies to them."""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from courseapp.grading.score import Standing
from courseapp.grading.types import Outcome
from courseapp.models.courses import Course
from courseapp.models.disputes import Dispute
from courseapp.models.enrolments import Enrolment
from courseapp.models.questions import Question
from courseapp.models.users import User


class Group(NamedTuple):
    """The open disputes about one answer to one question."""

    first: Dispute
    disputes: list[Dispute]
    accepted_now: bool


def disputable(enrolment: Enrolment, question: Question, standing: Standing) -> dict[int, str]:
    """The student's rejected answers that they haven't a dispute open about, by place among their tries."""
    open_already = set(
        enrolment.disputes.filter(question=question, replied=None).values_list("value", flat=True)
    )
    places: dict[str, int] = {}
    for place, each in enumerate(standing.tries):
        if each.verdict.value and each.verdict.outcome not in (Outcome.CORRECT, Outcome.WAITING):
            places.setdefault(each.verdict.value, place)
    return {place: value for value, place in places.items() if value not in open_already}


def open_groups(course: Course) -> list[Group]:
    waiting = Dispute.objects.filter(enrolment__course=course, replied=None)
    waiting = waiting.select_related("enrolment__user").prefetch_related("question__key", "question__lesson")
    ordered = waiting.order_by("question_id", "variant", "value", "pk")
    groups = [list(same) for _, same in groupby(ordered, lambda d: (d.question_id, d.variant, d.value))]
    return [Group(group[0], group, _is_accepted(group[0])) for group in sorted(groups, key=len, reverse=True)]


def _is_accepted(dispute: Dispute) -> bool:
    return dispute.question.current.grading.verdict(dispute.value, dispute.variant).outcome is Outcome.CORRECT


def reply(course: Course, dispute_ids: Collection[int], replier: User, text: str) -> int:
    disputes = Dispute.objects.filter(enrolment__course=course, pk__in=dispute_ids, replied=None)
    return disputes.update(reply=text, replier=replier, replied=timezone.now())
