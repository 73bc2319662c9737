"""Telling a bad key from a hard question, by who agrees on a rejected answer.

On a hard question, wrong answers scatter, or gather in a trap that catches weak students most. Under a
bad key the rejected answer is the right one, so it is the strong students who gather on it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean, median
from typing import NamedTuple

from courseapp.grading.judge import judge
from courseapp.grading.types import Key, Outcome, Rule

FEWEST_AGREEING = 5
CANDIDATES = 5
MANY_OF_THE_STRONG = 0.2
NEARLY_ALL_OF_THE_STRONG = 0.7
CLEAR_LEAD = 1.5
"""In standard errors: how much stronger than the rest those who agree must be."""


class Response(NamedTuple):
    """A student's first real answer. Later ones are shaped by having been told "wrong"."""

    variant: str
    value: str
    accepted: bool
    strength: float
    """How well the student does on the other questions, from 0 to 1."""


class Suspicion(NamedTuple):
    answers: dict[str, str]
    """The favourite rejected answer in each variant."""
    agreeing: int
    responses: int
    share_of_strong: float


def suspicion(responses: Sequence[Response], rule: Rule) -> Suspicion | None:
    favourites, supported = _favourites(responses, rule)
    agrees = [(each.variant, each.value) in supported for each in responses]
    if sum(agrees) < FEWEST_AGREEING:
        return None
    middle = median(each.strength for each in responses)
    share = fmean(agree for agree, each in zip(agrees, responses, strict=True) if each.strength >= middle)
    lead = _lead(agrees, [each.strength for each in responses])
    if (share >= MANY_OF_THE_STRONG and lead >= CLEAR_LEAD) or share >= NEARLY_ALL_OF_THE_STRONG:
        return Suspicion(favourites, sum(agrees), len(responses), share)
    return None


def _favourites(responses: Sequence[Response], rule: Rule) -> tuple[dict[str, str], set[tuple[str, str]]]:
    """In each variant, the answer that would satisfy the most rejected students, and the values it covers."""
    rejected: dict[str, Counter[str]] = {}
    for each in responses:
        if not each.accepted:
            rejected.setdefault(each.variant, Counter())[each.value] += 1
    favourites, supported = {}, set[tuple[str, str]]()
    for variant, counts in rejected.items():
        covers = {value: _covered(value, counts, rule) for value, _ in counts.most_common(CANDIDATES)}
        best = max(covers, key=lambda value: covers[value].total())
        if covers[best].total() > 1:
            favourites[variant] = best
            supported |= {(variant, value) for value in covers[best]}
    return favourites, supported


def _covered(value: str, counts: Counter[str], rule: Rule) -> Counter[str]:
    key = Key(numbers=(Decimal(value),)) if rule.kind == "number" else Key(choices=(value,))
    return Counter(
        {each: n for each, n in counts.items() if judge(each, rule, key).outcome is Outcome.CORRECT}
    )


def _lead(agrees: Sequence[bool], strengths: Sequence[float]) -> float:
    inside = [strength for agree, strength in zip(agrees, strengths, strict=True) if agree]
    mean = fmean(strengths)
    deviation = math.sqrt(fmean((strength - mean) ** 2 for strength in strengths))
    error = deviation * math.sqrt(1 / len(inside) - 1 / len(strengths))
    return (fmean(inside) - mean) / error if error > 1e-9 else 0.0
