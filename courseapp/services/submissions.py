"""Taking an answer."""

from typing import NamedTuple

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from courseapp.grading.score import Answer, Standing
from courseapp.grading.variants import draw
from courseapp.models.answers import Submission
from courseapp.models.enrolments import Enrolment
from courseapp.models.questions import Question
from courseapp.models.users import User
from courseapp.services import jobs
from courseapp.services.enrolments import member
from courseapp.services.scores import Work, answers_by, lineages, store

LONGEST_ANSWER = 200
MOST_ANSWERS = 200


class Receipt(NamedTuple):
    enrolment: Enrolment
    question: Question
    standing: Standing
    refusal: str = ""
    """Why the answer wasn't taken, if it wasn't."""


def variant_for(enrolment: Enrolment, question: Question, so_far: Standing) -> str:
    return draw(question.wording.prompts, enrolment.pk, question.pk, so_far.variant)


@transaction.atomic
def submit(user: User, course_slug: str, question_id: int, typed: list[str], seen: int = 0) -> Receipt:
    """Store and grade an answer: a typed number, or the tokens of the options chosen.

    `seen` is the number of answers that the student's page showed. The same text again since then is
    a double click or a replayed request, and is answered without being stored twice.
    """
    # Lock first and read the key after, so that a regrade either sees this answer or this sees its key.
    enrolment = member(user, course_slug, lock=True)
    lineage = next(iter(lineages([question_id])), None)
    if lineage is None or not _is_open_to(enrolment, lineage.question):
        raise Http404
    question, revisions = lineage.question, lineage.grading
    work = Work(enrolment, question, answers_by([enrolment.pk], [question_id])[enrolment.pk, question_id])
    so_far = work.standing(revisions)
    text = _as_text(question, typed)
    if any(answer.text == text for answer in work.answers[seen:]):
        return Receipt(enrolment, question, so_far)
    if refusal := _refusal(work, so_far, text):
        return Receipt(enrolment, question, so_far, refusal)

    answer = Answer(text, variant_for(enrolment, question, so_far), revisions[-1].number, timezone.now())
    Submission.objects.create(enrolment_id=enrolment.pk, question_id=question_id, **answer._asdict())
    work.answers.append(answer)
    result = work.standing(revisions)
    store([(work, result)])
    if result.waiting and question.current.job_id:
        jobs.hurry(question.current.job_id)
    return Receipt(enrolment, question, result)


def _is_open_to(enrolment: Enrolment, question: Question) -> bool:
    lesson = question.lesson
    return lesson.course_id == enrolment.course_id and enrolment.may_read(lesson) and not question.removed


def _as_text(question: Question, typed: list[str]) -> str:
    if question.wording.options:
        return "\n".join(sorted(option.id for option in question.options if option.token in typed))
    return "".join(typed[:1]).replace("\0", "\ufffd")


def _refusal(work: Work, so_far: Standing, text: str) -> str:
    marking = work.question.current.grading.marking
    if not so_far.can_answer(marking):
        return "This question takes no more answers from you."
    if work.enrolment.is_locked_out(work.question.lesson, timezone.now()):
        return "This lesson has closed, so your answer wasn't saved."
    if not text.strip():
        return "Choose an answer first." if work.question.wording.options else "Type your answer first."
    if len(text) > LONGEST_ANSWER and not work.question.wording.options:
        return f"That is longer than {LONGEST_ANSWER} characters. Type just the number."
    if len(work.answers) >= MOST_ANSWERS:
        return f"You have sent {MOST_ANSWERS} answers to this question, which is the most that it takes."
    return ""
