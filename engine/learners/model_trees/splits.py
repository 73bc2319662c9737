"""M5′'s choice of split: the one that most reduces the fifth root of the class's variance."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, lean
from engine.learners.model_trees.sweeps import Sweeps, sort_by

CLEARLY_BETTER = 1e-6
"""A later attribute must beat an earlier one by this much."""


class Split(NamedTuple):
    gain: float
    attribute: int
    threshold: float


class Root(NamedTuple):
    root: float
    reciprocal: float
    """Of the number whose root it is."""


@lean
def best_split(sweeps: Sweeps, start: int, rows: Ints, tolerance: float) -> Split:
    """The attribute is -1 if there is none. Values within `tolerance` are never parted."""
    keys, targets = sweeps.keys[: len(rows)], sweeps.targets
    best = Split(-np.inf, -1, 0.0)
    for attribute in range(len(sweeps.list_of)):
        sort_by(sweeps, start, rows, attribute)
        if keys[0] == keys[-1]:
            continue
        gain, cut = _best_cut(keys, targets, tolerance, best.gain + CLEARLY_BETTER)
        if cut > 0:
            best = Split(gain, attribute, (keys[cut] + keys[cut + 1]) * 0.5)
    return best


@fused
def _best_cut(keys: Floats, targets: Floats, tolerance: float, to_beat: float) -> tuple[float, int]:
    """The best gain, and the last place on its left or else -1. Each side gets about a fifth or more."""
    size = len(keys)
    margin = max(size // 5, 1)
    left_sum, left_squares = _sums(targets, 0, margin)
    right_sum, right_squares = _sums(targets, margin, size)
    whole = known_left = known_right = _root(
        _variance(size, left_sum + right_sum, left_squares + right_squares)
    )
    best_gain, best_cut = to_beat, -1
    for cut in range(margin, size - margin - 1):
        target = targets[cut]
        left_sum, left_squares = left_sum + target, left_squares + target * target
        right_sum, right_squares = right_sum - target, right_squares - target * target
        if keys[cut + 1] - keys[cut] < tolerance:
            continue
        left, right = cut + 1, size - cut - 1
        left_variance = _variance(left, left_sum, left_squares)
        right_variance = _variance(right, right_sum, right_squares)
        # Roots are dear, and nearly every cut can be ruled out from the last ones taken.
        least = left * _root_floor(left_variance, known_left) + right * _root_floor(
            right_variance, known_right
        )
        if least * (1 - 1e-9) > size * (whole.root - best_gain):
            continue
        known_left, known_right = _root(left_variance), _root(right_variance)
        gain = whole.root - left / size * known_left.root - right / size * known_right.root
        if gain > best_gain:
            best_gain, best_cut = gain, cut
    return best_gain, best_cut


@fused
def _root(variance: float) -> Root:
    return Root(variance**0.2, 1 / variance)


@fused
def _root_floor(variance: float, known: Root) -> float:
    """No more than the fifth root: a parabola that touches it at a known point, and lies below it."""
    change = variance * known.reciprocal - 1
    return known.root * (1 + change * (0.2 - 0.1 * change)) if -0.25 < change < 1 else 0.0


@fused
def _sums(targets: Floats, start: int, stop: int) -> tuple[float, float]:
    total = squares = 0.0
    for place in range(start, stop):
        total += targets[place]
        squares += targets[place] * targets[place]
    return total, squares


@fused
def _variance(count: int, total: float, squares: float) -> float:
    return abs((count * squares - total * total) / (float(count) * count))


@lean
def deviation(table: Floats, rows: Ints) -> float:
    """The standard deviation of these rows' class, dividing by n and ignoring weights."""
    total = squares = 0.0
    for row in rows:
        total += table[row, -1]
        squares += table[row, -1] * table[row, -1]
    return math.sqrt(abs((squares - total * total / len(rows)) / len(rows))) if len(rows) > 1 else 0.0
