"""A question as one student may see it now. Templates get only this, so a key can't slip out early."""

from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from courseapp.content.page import Prompt
from courseapp.grading.judge import describe
from courseapp.grading.score import COSTS_AN_ATTEMPT, Standing, Try
from courseapp.grading.types import Marking, Outcome
from courseapp.models.enrolments import Enrolment
from courseapp.models.questions import Question
from courseapp.services.submissions import variant_for


@dataclass
class Card:
    enrolment: Enrolment
    question: Question
    standing: Standing
    refusal: str = ""
    typed: str = ""
    """What the student sent and the site didn't take, to put back in the box."""

    @cached_property
    def marking(self) -> Marking:
        return self.question.current.grading.marking

    @cached_property
    def variant(self) -> str:
        return variant_for(self.enrolment, self.question, self.standing)

    @property
    def prompt(self) -> Prompt:
        return self.question.wording.prompts[self.variant]

    @property
    def rule(self) -> str:
        return describe(self.marking.rule)

    @cached_property
    def closed(self) -> bool:
        return self.enrolment.is_locked_out(self.question.lesson, timezone.now())

    @cached_property
    def can_answer(self) -> bool:
        return self.standing.can_answer(self.marking) and not self.closed

    @property
    def attempts_left(self) -> int | None:
        return self.standing.attempts_left(self.marking)

    @cached_property
    def last(self) -> Try | None:
        """The answer to give the verdict on: the right one, which after a regrade may not be the latest."""
        tries = self.standing.tries
        right = (each for each in tries if each.verdict.outcome is Outcome.CORRECT)
        return next(right, tries[-1] if tries else None)

    @property
    def box(self) -> str:
        """An answer that cost nothing stays in the box to be mended."""
        was_free = self.last and self.last.verdict.outcome not in COSTS_AN_ATTEMPT
        return self.typed or (self.last.text if self.last and was_free else "")

    @property
    def spelled_last(self) -> str:
        return self.question.spelled(self.last.text) if self.last else ""

    @property
    def history(self) -> list[tuple[str, str]]:
        return [(self.question.spelled(each.text), each.summary) for each in self.standing.tries]

    @property
    def diagnosis(self) -> str:
        if self.last is None or self.last.verdict.outcome is not Outcome.INCORRECT:
            return ""
        return self.question.near_miss(self.variant, self.last.verdict.value)[1]

    @property
    def hints(self) -> tuple[str, ...]:
        """One to begin with, and another with each attempt."""
        return self.question.wording.hints[: self.standing.used + 1] if self.can_answer else ()

    @property
    def outdated(self) -> bool:
        """A regrade is on its way, and may give attempts back: the new key mustn't show before it."""
        return bool(self.standing.tries) and self.standing.revision != self.question.current.number

    @property
    def pending(self) -> bool:
        return self.standing.waiting or self.outdated

    @property
    def state(self) -> str:
        """Changes when an answer is given or marked, so that a page can ask whether to draw it again."""
        return f"{len(self.standing.tries)}-{'pending' if self.pending else 'marked'}"

    @cached_property
    def revealed(self) -> bool:
        return self.standing.may_see_key(self.marking) and not self.outdated

    @property
    def explanation(self) -> str:
        return self.prompt.explanation if self.revealed else ""

    @property
    def right_answers(self) -> list[str]:
        return self.question.accepted.get(self.variant, []) if self.revealed else []
