"""A tally sums up a group of instances: its weight by class, or for a numeric class three moments.

A split is judged from its branches' tallies, a row for each. Two splits can be equally good on paper,
and then rounding chooses between them, so the order of every sum and product here matters.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.kernel import fused, inlined, kernel
from engine.learners.trees.entropy import LN2, x_log_x, x_log_x_table
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists

Counts = NDArray[np.uint32]
"""Unsigned, since numba checks every signed index for being negative."""

SUM, SQUARES, WEIGHT = 0, 1, 2


class Target(NamedTuple):
    """The class of each instance, and what is needed to measure its impurity."""

    numeric: bool
    values: Floats
    classes: Counts
    width: int
    """The length of a tally."""
    present: Counts
    """The cells of a tally that are in use. Absent classes add exactly nothing to a sum, and are skipped."""
    whole_logs: Floats
    """x ln x for the whole numbers up to the total weight, or a limit."""


def target_of(data: Dataset) -> Target:
    numeric = data.class_attribute.is_numeric
    classes = np.zeros(len(data)) if numeric else np.fmax(data.targets, 0)
    width = 3 if numeric else data.class_count
    heaviest = max(len(data), min(data.weights.sum(), 16 * len(data)))
    return Target(
        numeric,
        data.targets,
        classes.astype(np.uint32),
        width,
        np.arange(width, dtype=np.uint32),
        x_log_x_table(int(heaviest)),
    )


def predictors(data: Dataset) -> Ints:
    """The attributes that a tree may test."""
    for attribute in data.attributes:
        if attribute.type == "string":
            raise EngineError(f"A tree can't use the string attribute {attribute.name!r}. Remove it first.")
    return np.array([each for each in range(len(data.attributes)) if each != data.class_column], np.int64)


@kernel
def proportions(weights: Floats) -> Floats:
    """Each row over its total. A row of zeros stays as it is."""
    result = np.zeros(weights.shape)
    for row in range(len(weights)):
        total = 0.0
        for label in range(weights.shape[1]):
            total += weights[row, label]
        for label in range(weights.shape[1] if total else 0):
            result[row, label] = weights[row, label] / total
    return result


@inlined
def narrowed(target: Target, tally: Floats, room: Counts) -> Target:
    """`target` for a group of instances that has this tally."""
    count = 0
    for label in range(len(tally)):
        room[count] = label
        count += target.numeric or tally[label] != 0
    return Target(
        target.numeric, target.values, target.classes, target.width, room[:count], target.whole_logs
    )


@fused
def add(target: Target, tally: Floats, row: int, weight: float) -> None:
    if target.numeric:
        value = target.values[row]
        tally[SUM] += value * weight
        tally[SQUARES] += value * value * weight
        tally[WEIGHT] += weight
    else:
        tally[target.classes[row]] += weight


@fused
def add_all(target: Target, tally: Floats, rows: RowLists, weight_of: Floats) -> None:
    if not target.numeric:
        for row in rows:
            tally[target.classes[row]] += weight_of[row]
        return
    # The moments stay in registers meanwhile.
    total, squares, weight = tally[SUM], tally[SQUARES], tally[WEIGHT]
    for row in rows:
        value = target.values[row]
        total += value * weight_of[row]
        squares += value * value * weight_of[row]
        weight += weight_of[row]
    tally[SUM], tally[SQUARES], tally[WEIGHT] = total, squares, weight


@fused
def total_of(target: Target, tally: Floats) -> float:
    if target.numeric:
        return float(tally[WEIGHT])
    total = 0.0
    for label in target.present:
        total += tally[label]
    return total


@fused
def scatter(tally: Floats) -> float:
    """The weighted sum of squared distances from the mean."""
    return float(tally[SQUARES] - tally[SUM] * tally[SUM] / tally[WEIGHT])


@fused
def impurity(target: Target, tallies: Floats) -> float:
    """What a split leaves unexplained: the class's entropy given the branch, or the branches' scatter."""
    result = total = 0.0
    for branch in range(len(tallies)):
        if target.numeric:
            result += scatter(tallies[branch]) if tallies[branch, WEIGHT] > 0 else 0.0
            continue
        weight = 0.0
        for label in target.present:
            result += x_log_x(target.whole_logs, tallies[branch, label])
            weight += tallies[branch, label]
        result -= x_log_x(target.whole_logs, weight)
        total += weight
    if target.numeric:
        return result
    return 0.0 if abs(total) < TOLERANCE else -result / (total * LN2)


@fused
def class_entropy(target: Target, tallies: Floats) -> float:
    """The entropy of the class, with the branches taken together."""
    result = total = 0.0
    for label in target.present:
        weight = 0.0
        for branch in range(len(tallies)):
            weight += tallies[branch, label]
        result -= x_log_x(target.whole_logs, weight)
        total += weight
    return 0.0 if abs(total) < TOLERANCE else (result + x_log_x(target.whole_logs, total)) / (total * LN2)


@fused
def clear(tallies: Floats) -> None:
    for cell in range(tallies.size):
        tallies.flat[cell] = 0.0


@fused
def copy(source: Floats, into: Floats) -> None:
    for cell in range(source.size):
        into.flat[cell] = source.flat[cell]


@fused
def copy_present(target: Target, source: Floats, into: Floats) -> None:
    """As `copy`, but leaving alone the cells of classes that aren't present."""
    for branch in range(len(source)):
        for cell in target.present:
            into[branch, cell] = source[branch, cell]


@fused
def likeliest(probabilities: Floats, margin: float) -> int:
    """The likeliest class. A later one must lead by more than `margin`."""
    best = 0
    for label in range(1, len(probabilities)):
        best = label if probabilities[label] - probabilities[best] > margin else best
    return best
