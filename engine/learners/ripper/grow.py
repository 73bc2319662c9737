"""Grow a rule by adding the condition with the most information gain, as FOIL does, until it is perfect."""

import math

import numpy as np

from engine.arrays import Ints
from engine.kernel import fused, inner
from engine.learners.ripper.rules import (
    AT_LEAST,
    AT_MOST,
    ATTRIBUTE,
    COMPARISON,
    EQUAL,
    VALUE,
    Rule,
    Task,
    holds,
    weigh,
)
from engine.learners.trees.entropy import LN2, log_at_most
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists

Offer = tuple[float, int, int, float, float, float]
"""A condition's gain, attribute, comparison and value, and the weight that it covers: all, then positive."""


@inner
def grown(task: Task, rule: Rule, rows: Ints) -> Rule:
    """`rule` with more conditions. It must cover all of `rows`."""
    total, positive = weigh(task, rows)
    if total <= TOLERANCE:
        return rule
    count = _gather(task, rows)
    accuracy = (positive + 1) / (total + 1)
    while 1 - accuracy > TOLERANCE:
        best = (0.0, -1, EQUAL, 0.0, 0.0, 0.0)
        for attribute in range(len(task.columns)):
            if task.list_of[attribute]:
                best = _best_bound(task, attribute, count, accuracy, best)
            elif attribute != task.class_column and not _tests(rule, attribute):
                best = _best_label(task, attribute, count, accuracy, best)
        _, attribute, comparison, value, total, positive = best
        if attribute < 0 or task.least - positive > TOLERANCE:
            break
        rule = _extended(rule, attribute, comparison, value)
        count = _narrow(task, count, attribute, comparison, value)
        accuracy = (positive + 1) / (total + 1)
    return rule


@fused
def _gather(task: Task, rows: Ints) -> int:
    for row in range(len(task.member)):
        task.member[row] = 0
    for at in range(len(rows)):
        task.member[rows[at]] = 1
        task.growing[0, at] = rows[at]
    for each in range(1, len(task.growing)):
        _copy_members(task, task.ordered[each, : len(task.member)], task.growing[each])
    return len(rows)


@fused
def _narrow(task: Task, count: int, attribute: int, comparison: int, value: float) -> int:
    for row in task.growing[0, :count]:
        task.member[row] = holds(float(comparison), value, task.columns[attribute, row])
    kept = 0
    for each in range(len(task.growing)):
        kept = _copy_members(task, task.growing[each, :count], task.growing[each])
    return kept


@fused
def _copy_members(task: Task, source: RowLists, target: RowLists) -> int:
    kept = np.uint64(0)
    for at in range(np.uint64(len(source))):
        target[kept] = row = source[at]
        kept += task.member[row]
    return int(np.int64(kept))


@fused
def _gain(total: float, positive: float, accuracy: float, to_beat: float) -> float:
    """In bits, or 0 if it is plainly less than `to_beat`."""
    if positive * log_at_most(positive + 1, accuracy * (total + 1)) < to_beat * (0.999 * LN2):
        return 0.0
    return positive * (math.log((positive + 1) / (total + 1)) / LN2 - math.log(accuracy) / LN2)


@fused
def _best_label(task: Task, attribute: int, count: int, accuracy: float, best: Offer) -> Offer:
    labels, column, sums = task.label_counts[attribute], task.columns[attribute], task.by_label
    for label in range(labels):
        sums[label, 0] = sums[label, 1] = 0.0
    for at in range(np.uint64(count)):
        row = task.growing[0, at]
        cell = np.uint64(int(column[row] if column[row] < labels else labels))  # The last takes the missing.
        sums[cell, 0] += task.weights[row]
        sums[cell, 1] += task.positive[row]
    for label in range(labels):
        gain = _gain(sums[label, 0], sums[label, 1], accuracy, best[0])
        if gain > best[0]:
            best = (gain, attribute, EQUAL, float(label), sums[label, 0], sums[label, 1])
    return best


@fused
def _best_bound(task: Task, attribute: int, count: int, accuracy: float, best: Offer) -> Offer:
    """Try each value as a lower and as an upper bound. Both take in the value itself."""
    order, column = task.growing[task.list_of[attribute]], task.columns[attribute]
    while count and np.isnan(column[order[count - 1]]):
        count -= 1
    above, positive_above = 0.0, 0.0
    for at in range(np.uint64(count)):
        above += task.weights[order[at]]
        positive_above += task.positive[order[at]]
    below, positive_below, start = 0.0, 0.0, np.uint64(0)
    while start < count:
        value, stop = column[order[start]], start
        offered, positive_offered, positive_before = above, positive_above, positive_below
        while stop < count and column[order[stop]] == value:
            row = order[stop]
            below, positive_below = below + task.weights[row], positive_below + task.positive[row]
            above, positive_above = above - task.weights[row], positive_above - task.positive[row]
            stop += np.uint64(1)
        start = stop
        if positive_below == positive_before:  # A bound gains nothing by taking in only negative rows.
            continue
        gain = _gain(offered, positive_offered, accuracy, best[0])
        if gain > best[0]:
            best = (gain, attribute, AT_LEAST, value, offered, positive_offered)
        gain = _gain(below, positive_below, accuracy, best[0])
        if gain > best[0]:
            best = (gain, attribute, AT_MOST, value, below, positive_below)
    return best


@fused
def _tests(rule: Rule, attribute: int) -> bool:
    found = False
    for at in range(len(rule)):
        found |= rule[at, ATTRIBUTE] == attribute
    return found


@inner
def _extended(rule: Rule, attribute: int, comparison: int, value: float) -> Rule:
    longer = np.empty((len(rule) + 1, 3))
    for at in range(len(rule)):
        for field in range(3):
            longer[at, field] = rule[at, field]
    longer[-1, ATTRIBUTE], longer[-1, COMPARISON], longer[-1, VALUE] = attribute, comparison, value
    return longer
