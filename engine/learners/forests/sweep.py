"""The best cut of a numeric attribute, for any weights and either kind of class."""

import math

from engine.arrays import Floats
from engine.kernel import fused, lean
from engine.learners.forests.tallies import (
    SQUARES,
    SUM,
    WEIGHT,
    Target,
    class_entropy,
    copy_present,
    impurity,
    total_of,
)
from engine.learners.trees.entropy import LN2
from engine.learners.trees.flat import TOLERANCE
from engine.learners.trees.rows import RowLists

MIXED = -1


@lean
def best_cut(
    target: Target, column: Floats, rows: RowLists, weight_of: Floats,
    moving: Floats, best: Floats, prior: float, to_beat: float,
) -> int:  # fmt: skip
    """How many of `rows`, which are in order of their known values, go left. 0 if all values are equal.

    `moving` starts with all of them in its second tally. `best` gets the tallies of the first cut with
    the greatest gain over `prior`. Cuts that are sure to fall short of `to_beat` may be passed over.
    """
    copy_present(target, moving, best)
    # A cut inside a run of one class is never the best (Fayyad and Irani, 1992), unless the
    # difference is so slight that rounding decides.
    slight = math.inf
    if not target.numeric and class_entropy(target, moving[:2]) > TOLERANCE:
        slight = TOLERANCE * total_of(target, moving[1])
    # The gain of making no cut, from which `_gains_less` measures.
    uncut = math.inf if target.numeric else prior - impurity(target, moving) + TOLERANCE
    most, cut, start, previous = -math.inf, 0, 0, MIXED
    while start < len(rows):
        label, stop = target.classes[rows[start]], start + 1
        while stop < len(rows) and column[rows[stop]] == column[rows[start]]:
            label = label if target.classes[rows[stop]] == label else MIXED
            stop += 1
        label = label if weight_of[rows[start]] > slight else MIXED
        boundary = start > 0 and (label == MIXED or label != previous)
        if boundary and (target.numeric or not _gains_less(target, moving, max(most, to_beat) - uncut)):
            gain = prior - impurity(target, moving)
            if gain > most:
                most, cut = gain, start
                copy_present(target, moving, best)
        for place in range(start, stop):
            _move_left(target, moving, rows[place], weight_of[rows[place]])
        start, previous = stop, label
    return cut


@fused
def _gains_less(target: Target, moving: Floats, bits: float) -> bool:
    """A test that needs no logarithms: the gain in nats is at most chi-squared over the weight."""
    left, right, spread = total_of(target, moving[0]), total_of(target, moving[1]), 0.0
    for label in target.present:
        weight = moving[0, label] + moving[1, label]
        if weight > 0:
            spread += (moving[0, label] * right - moving[1, label] * left) ** 2 / weight
    return spread < bits * LN2 * (left + right) * left * right


@fused
def _move_left(target: Target, moving: Floats, row: int, weight: float) -> None:
    if target.numeric:
        value = target.values[row]
        for moment, amount in ((SUM, value * weight), (SQUARES, value * (value * weight)), (WEIGHT, weight)):
            moving[0, moment] += amount
            moving[1, moment] -= amount
    else:
        moving[0, target.classes[row]] += weight
        moving[1, target.classes[row]] -= weight


@fused
def between(below: float, above: float) -> float:
    """The midpoint, as a threshold that `below` is under even if the two are neighbouring numbers."""
    middle = (below + above) / 2
    return middle if middle > below else above
