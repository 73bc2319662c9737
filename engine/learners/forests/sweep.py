"""The best cut of a numeric attribute, for any weights and either kind of class.

`rows` are in order of their known values, and `moving` starts with all of them in its second tally.
A cut is the number of rows that go left, or 0 for none. `best` gets the tallies of the first best cut.
"""

import math

import numpy as np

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
    scatter,
    total_of,
)
from engine.learners.trees.entropy import near_x_log_x
from engine.learners.trees.rows import RowLists


def sweep_room(rows: int, classes: int) -> Floats:
    return np.empty(4 * rows + classes + 1)


@lean
def cut_by_entropy(
    target: Target, column: Floats, rows: RowLists, weight_of: Floats,
    moving: Floats, best: Floats, room: Floats, needed: float, by_gain: np.bool_,
) -> int:  # fmt: skip
    """No cut comes back if its gain, in nats times weight, is sure to be less than `needed`.

    Cuts are compared `by_gain`, or else by the entropy that they leave. The two round differently.
    """
    top = _estimate(target, column, rows, weight_of, moving, best, room)
    margin = 1e-5 + 1e-7 * total_of(target, moving[1])  # far more than an estimate's error
    copy_present(target, moving, best)
    if top + margin < needed:
        return 0
    prior = class_entropy(target, moving) if by_gain else 0.0
    most, cut, moved = -math.inf, 0, np.uint64(0)
    for place in range(len(rows) - 1):
        if room[place] < top - margin:
            continue
        while moved <= np.uint64(place):
            moving[0, target.classes[rows[moved]]] += weight_of[rows[moved]]
            moving[1, target.classes[rows[moved]]] -= weight_of[rows[moved]]
            moved += np.uint64(1)
        gain = prior - impurity(target, moving)
        if gain > most:
            most, cut = gain, place + 1
            copy_present(target, moving, best)
    return cut


@fused
def _estimate(
    target: Target, column: Floats, rows: RowLists, weight_of: Floats,
    moving: Floats, spare: Floats, room: Floats,
) -> float:  # fmt: skip
    """Leave in `room` nearly the gain of the cut after each row, and return the greatest.

    Moving a row changes four weights. They are listed first, so that vector instructions take their logs.
    """
    total, passed, end = total_of(target, moving[1]), 0.0, 4 * len(rows)
    for index, label in enumerate(target.present):
        spare[0, label], room[end + 1 + index] = 0.0, moving[1, label]
    room[end] = total
    for place in range(len(rows)):
        label, weight = target.classes[rows[place]], weight_of[rows[place]]
        spare[0, label] = left = spare[0, label] + weight
        passed += weight
        room[4 * place], room[4 * place + 1] = left, moving[1, label] - left
        room[4 * place + 2], room[4 * place + 3] = passed, total - passed
    for cell in range(end + 1 + len(target.present)):
        room[cell] = near_x_log_x(room[cell])
    for index, label in enumerate(target.present):
        spare[0, label] = room[end + 1 + index]
    running, top = room[end], 0.0
    for place in range(len(rows) - 1):
        label, term = target.classes[rows[place]], room[4 * place] + room[4 * place + 1]
        running += term - spare[0, label]
        spare[0, label] = term
        score = running - (room[4 * place + 2] + room[4 * place + 3])
        room[place] = score = score if column[rows[place]] < column[rows[place + 1]] else -math.inf
        top = score if score > top else top
    return float(top)


@lean
def cut_by_scatter(
    target: Target, column: Floats, rows: RowLists, weight_of: Floats,
    moving: Floats, best: Floats,
) -> int:  # fmt: skip
    """A third tally, of rows that take neither branch, adds its own scatter."""
    copy_present(target, moving, best)
    aside = scatter(moving[2]) if len(moving) > 2 and moving[2, WEIGHT] > 0 else 0.0
    # Tuples stay in registers, where a tally would wait for memory at every row.
    left = best_left = (0.0, 0.0, 0.0)
    right = best_right = (moving[1, SUM], moving[1, SQUARES], moving[1, WEIGHT])
    least, cut = math.inf, 0
    for place in range(len(rows) - 1):
        row = rows[place]
        value, weight = target.values[row], weight_of[row]
        left = (left[SUM] + value * weight, left[SQUARES] + value * (value * weight), left[WEIGHT] + weight)
        right = (
            right[SUM] - value * weight,
            right[SQUARES] - value * (value * weight),
            right[WEIGHT] - weight,
        )
        remaining = _scatter_of(left) + _scatter_of(right) + aside
        if (remaining < least) & (column[row] < column[rows[place + 1]]):
            least, cut, best_left, best_right = remaining, place + 1, left, right
    for moment in range(3):
        best[0, moment], best[1, moment] = best_left[moment], best_right[moment]
    return cut


@fused
def _scatter_of(moments: tuple[float, float, float]) -> float:
    total, squares, weight = moments
    return squares - total * total / weight if weight > 0 else 0.0


@fused
def between(below: float, above: float) -> float:
    """The midpoint, as a threshold that `below` is under even if the two are neighbouring numbers."""
    middle = (below + above) / 2
    return middle if middle > below else above
