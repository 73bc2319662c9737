"""Description lengths in bits, after Quinlan's "MDL and categorical theories (continued)".

A ledger has a row for each rule of a set, saying what it covers of the rows that earlier rules leave,
and a last row for what none of them covers. An undefined length is NaN, which loses every comparison.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernel import fused, inner
from engine.learners.ripper.rules import Rule, Task, find_covered
from engine.learners.trees.entropy import LN2
from engine.learners.trees.flat import TOLERANCE

COVERED, RIGHT, WRONG, SIZE = range(4)
Totals = tuple[float, float, float, float]
REDUNDANCY = 0.5
"""Conditions overlap, so a rule is charged only this part of its bits."""


class Coding(NamedTuple):
    conditions: float
    """How many there are to choose from."""
    false_positive_share: float
    """The part of all errors that is expected to be false positives."""
    checks_error: bool


@inner
def ledger_of(task: Task, earlier: Floats, rules: list[Rule], rows: Ints) -> Floats:
    """The rows of `earlier`, followed by those for `rules` on the `rows` that it leaves."""
    first = len(earlier)
    ledger = np.zeros((first + len(rules) + 1, 4))
    for entry in range(first):
        for field in range(4):
            ledger[entry, field] = earlier[entry, field]
    places, taken, default = np.empty(len(rows), np.int64), np.zeros(len(rows), np.bool_), np.empty((0, 3))
    for entry in range(first, len(ledger)):
        rule = rules[entry - first] if entry < len(ledger) - 1 else default
        _enter(task, rule, rows, places, taken, ledger[entry])
    return ledger


@fused
def _enter(task: Task, rule: Rule, rows: Ints, places: Ints, taken: Bools, entry: Floats) -> None:
    """Fill in a rule's entry from the rows that it covers and no rule has yet `taken`, and take them."""
    covered, right, wrong = 0.0, 0.0, 0.0
    for at in range(find_covered(rule, task.columns, rows, places)):
        place = np.uint64(places[at])
        row, free = np.uint64(rows[place]), 1.0 - taken[place]
        covered += free * task.weights[row]
        right += free * task.positive[row]
        wrong += free * (task.weights[row] - task.positive[row])
        taken[place] = True
    entry[COVERED], entry[RIGHT], entry[WRONG], entry[SIZE] = covered, right, wrong, len(rule)


@fused
def _log2(x: float) -> float:
    return math.log(x) / LN2


@fused
def _subset_bits(size: float, chosen: float, chance: float) -> float:
    return (-chosen * _log2(chance) if chance > TOLERANCE else 0.0) - (size - chosen) * _log2(1 - chance)


@fused
def rule_bits(coding: Coding, size: float) -> float:
    if size == 0:
        return 0.0
    bits = _log2(size)
    if size > 1:
        bits += 2 * _log2(bits)
    return REDUNDANCY * (bits + _subset_bits(coding.conditions, size, size / coding.conditions))


@fused
def exception_bits(coding: Coding, covered: float, uncovered: float, wrong: float, missed: float) -> float:
    """The bits to point out the errors. The larger side is coded by the number expected of it."""
    if covered - uncovered > TOLERANCE:
        inside = _subset_bits(covered, wrong, coding.false_positive_share * (wrong + missed) / covered)
        outside = _subset_bits(uncovered, missed, missed / uncovered) if uncovered > TOLERANCE else 0.0
    else:
        inside = _subset_bits(covered, wrong, wrong / covered) if covered > TOLERANCE else 0.0
        outside = _subset_bits(
            uncovered, missed, (1 - coding.false_positive_share) * (wrong + missed) / uncovered
        )
    return _log2(covered + uncovered + 1) + inside + outside


@fused
def totals_of(ledger: Floats) -> Totals:
    """The weight covered, uncovered, wrongly covered and wrongly uncovered."""
    covered, wrong = 0.0, 0.0
    for entry in range(len(ledger) - 1):
        covered += ledger[entry, COVERED]
        wrong += ledger[entry, WRONG]
    return covered, ledger[-1, COVERED], wrong, ledger[-1, RIGHT]


@fused
def try_dropping(coding: Coding, totals: Totals, entry: Floats) -> tuple[float, Totals]:
    """The bits saved by dropping a rule and the totals after that, or NaN if it should stay."""
    covered, uncovered, wrong, missed = totals
    after = (
        covered - entry[COVERED],
        uncovered + entry[COVERED],
        wrong - entry[WRONG],
        missed + entry[RIGHT],
    )
    saved = exception_bits(coding, *totals) + rule_bits(coding, entry[SIZE]) - exception_bits(coding, *after)
    if saved > -TOLERANCE or (coding.checks_error and entry[WRONG] / entry[COVERED] > 0.5 - TOLERANCE):
        return saved, after
    return math.nan, totals


@fused
def least_bits(coding: Coding, ledger: Floats, first: int) -> float:
    """The length of the exceptions, less what dropping any of the rules from `first` on would save."""
    totals, savings = totals_of(ledger), 0.0
    for entry in range(first, len(ledger) - 1):
        saved, totals = try_dropping(coding, totals, ledger[entry])
        if not np.isnan(saved):
            savings += saved
    return exception_bits(coding, *totals) - savings
