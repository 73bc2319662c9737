"""Cut points by recursive minimum entropy, stopped by description length.

Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for classification
learning" (1993); Kononenko, "On biases in estimating multi-valued attributes" (1995).
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import fused, kernel
from engine.learners.forests.sweep import cut_by_entropy, sweep_room
from engine.learners.forests.tallies import Target, add_all, clear, copy, impurity, target_of
from engine.learners.trees.entropy import LN2
from engine.learners.trees.rows import RowLists, sort_by_rank

FAYYAD, FEWER_CUTS, KONONENKO = 0, 1, 2
"""Stopping criteria. FEWER_CUTS charges only for cuts between distinct values, and adds to either."""


class Tallies(NamedTuple):
    """Class weights on each side of the moving cut, on each side of the best cut, and in all."""

    moving: Floats
    best: Floats
    total: Floats
    room: Floats


def mdl_cuts(data: Dataset, columns: list[int], criterion: int = FAYYAD) -> dict[int, Floats]:
    """The ascending cut points of each of these numeric columns. A value on a cut lies below it."""
    if not columns:
        return {}
    data = data.labelled()
    target = target_of(data)
    moving, best, total = (np.empty((parts, target.width)) for parts in (2, 2, 1))
    tallies = Tallies(moving, best, total, sweep_room(len(data), target.width))
    return {
        column: _cuts(
            target, data.values[:, column].copy(), data.ranks[column], data.weights, tallies, criterion
        )
        for column in columns
    }


@kernel
def _cuts(
    target: Target, column: Floats, ranks: Ints, weights: Floats, tallies: Tallies, criterion: int
) -> Floats:
    order, known = np.empty(len(column), np.uint32), len(column)
    sort_by_rank(ranks, order)
    while known and math.isnan(column[order[known - 1]]):
        known -= 1
    # The ends of the parts that are still to be tried, with the lowest on top.
    ends, cuts = np.empty(known + 1, np.int64), np.empty(known)
    ends[0], top, start, found = known, 0, 0, 0
    while True:
        split = _split(target, column, order[start : ends[top]], weights, tallies, criterion)
        if split:
            top += 1
            ends[top] = start + split
        elif top == 0:
            return cuts[:found]
        else:
            start, top = ends[top], top - 1
            cuts[found] = (column[order[start - 1]] + column[order[start]]) / 2
            found += 1


@fused
def _split(
    target: Target, column: Floats, rows: RowLists, weights: Floats, tallies: Tallies, criterion: int
) -> int:
    """How many rows lie below the best cut, or 0 if it isn't worth making."""
    moving, best, total, room = tallies
    clear(moving)
    add_all(target, moving[1], rows, weights)
    copy(moving[1:], total)
    before = impurity(target, total)
    if not before > 0:
        return 0
    split = cut_by_entropy(target, column, rows, weights, moving, best, room, 0.0, np.bool_(False))
    if split == 0 or impurity(target, best) >= before:
        return 0
    places = len(rows) - 1
    for place in range(places if criterion & FEWER_CUTS else 0):
        places -= column[rows[place]] == column[rows[place + 1]]
    return split if _pays(target, best, total, math.log2(places), criterion) else 0


@fused
def _present(counts: Floats) -> tuple[int, float]:
    """The number of classes in a part, and its weight."""
    classes, weight = 0, 0.0
    for count in counts:
        classes += count > 0
        weight += count
    return classes, weight


@fused
def _coding_cost(counts: Floats, classes: int) -> float:
    """Kononenko's bits for a part: its class frequencies, then which instance has which class."""
    weight = _present(counts)[1]
    nats = math.lgamma(weight + classes) - math.lgamma(classes)
    for count in counts:
        nats -= math.lgamma(max(count, 0) + 1)
    return nats / LN2


@fused
def _pays(target: Target, best: Floats, total: Floats, place: float, criterion: int) -> bool:
    """Whether the cut saves more bits than it takes to state, of which its `place` takes some."""
    classes, weight = _present(total[0])
    if criterion & KONONENKO:
        after = place + _coding_cost(best[0], classes) + _coding_cost(best[1], classes)
        return _coding_cost(total[0], classes) > after
    before = impurity(target, total)
    saved = classes * before
    for part in range(2):
        saved -= _present(best[part])[0] * impurity(target, best[part : part + 1])
    cost = place + math.log2(3.0**classes - 2) - saved
    return before - impurity(target, best) > cost / weight
