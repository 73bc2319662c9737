"""The search for a stump. It tallies the rows that pass its test, fail it, and lack the value."""

import math

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.forests.choice import Sorter, sort_span
from engine.learners.forests.sweep import cut_by_entropy, cut_by_scatter
from engine.learners.forests.tallies import Target, add, clear, copy, impurity, total_of
from engine.learners.trees.entropy import LN2
from engine.learners.trees.rows import RowLists, sort_by_rank

PASSES, FAILS, LACKS = 0, 1, 2


@kernel
def chained_orders(columns: Floats, numeric: Ints, rows: RowLists, sorter: Sorter) -> RowLists:
    """`rows`, and then their order after sorting by each numeric attribute in turn, as Weka does."""
    orders = np.empty((len(numeric) + 1, len(rows)), np.uint32)
    for turn in range(len(orders)):
        for place in range(len(rows)):
            orders[turn, place] = orders[turn - 1, place] if turn else rows[place]
        if turn:
            sort_span(sorter, columns[numeric[turn - 1]], orders[turn])
    return orders


@kernel
def ranked_orders(ranks: Ints, numeric: Ints, rows: RowLists) -> RowLists:
    """As `chained_orders` but for the order of equal values, and much quicker."""
    orders, own_ranks = np.empty((len(numeric) + 1, len(rows)), np.uint32), np.empty(len(rows), np.int64)
    for place in range(len(rows)):
        orders[0, place] = rows[place]
    for turn in range(len(numeric)):
        for place in range(len(rows)):
            own_ranks[place] = ranks[numeric[turn], rows[place]]
        sort_by_rank(own_ranks, orders[turn + 1])
        for place in range(len(rows)):
            orders[turn + 1, place] = rows[orders[turn + 1, place]]
    return orders


@kernel
def best_stump(
    target: Target, columns: Floats, label_counts: Ints, predictors: Ints,
    orders: RowLists, weight_of: Floats, room: Floats,
) -> tuple[int, float, Floats, bool]:  # fmt: skip
    """The attribute, its label or threshold, the tallies, and whether any attribute offered a test.

    If the attribute has no missing values, the last tally is of all the rows.
    """
    best, trial, moving = (
        np.zeros((3, target.width)),
        np.zeros((3, target.width)),
        np.zeros((3, target.width)),
    )
    whole = np.zeros((1, target.width))
    least, chosen, chosen_pivot, turn = math.inf, -1, 0.0, 0
    for attribute in predictors:
        column, rows = columns[attribute], orders[turn]
        if label_counts[attribute]:
            by_label = np.zeros((label_counts[attribute], target.width))
            known = _tally_labels(target, column, rows, weight_of, by_label, moving)
        else:
            known = _tally_numbers(target, column, rows, weight_of, moving)
        copy(moving[FAILS:LACKS], whole)
        if label_counts[attribute]:
            left, pivot = _best_label(target, by_label, whole, moving, trial)
        else:
            turn += 1
            left, pivot = _best_threshold(
                target, column, orders[turn, :known], weight_of, moving, trial, room, least
            )
        if left < least or chosen < 0:
            least, chosen, chosen_pivot = left, attribute, pivot
            copy(trial, best)
            if known == len(rows):
                copy(whole, best[LACKS:])
    return chosen, chosen_pivot, best, least < math.inf


@fused
def _tally_labels(
    target: Target, column: Floats, rows: RowLists, weight_of: Floats, by_label: Floats, moving: Floats
) -> int:
    clear(moving)
    known = 0
    for place in range(len(rows)):
        row = rows[place]
        if math.isnan(column[row]):
            add(target, moving[LACKS], row, weight_of[row])
        else:
            add(target, by_label[np.uint32(column[row])], row, weight_of[row])
            known += 1
    for label in range(len(by_label)):
        for cell in range(target.width):
            moving[FAILS, cell] += by_label[label, cell]
    return known


@fused
def _tally_numbers(target: Target, column: Floats, rows: RowLists, weight_of: Floats, moving: Floats) -> int:
    clear(moving)
    known = 0
    for place in range(len(rows)):
        row = rows[place]
        missing = math.isnan(column[row])
        add(target, moving[LACKS if missing else FAILS], row, weight_of[row])
        known += not missing
    return known


@fused
def _best_label(
    target: Target, by_label: Floats, whole: Floats, moving: Floats, best: Floats
) -> tuple[float, float]:
    least, chosen = math.inf, 0.0
    for label in range(len(by_label)):
        for cell in range(target.width):
            moving[PASSES, cell] = by_label[label, cell]
            moving[FAILS, cell] = whole[0, cell] - by_label[label, cell]
        left = impurity(target, moving)
        if left < least:
            least, chosen = left, float(label)
            copy(moving, best)
    return least, chosen


@fused
def _best_threshold(
    target: Target,
    column: Floats,
    rows: RowLists,
    weight_of: Floats,
    moving: Floats,
    best: Floats,
    room: Floats,
    to_beat: float,
) -> tuple[float, float]:
    if target.numeric:
        cut = cut_by_scatter(target, column, rows, weight_of, moving, best)
    else:
        weight = total_of(target, moving[FAILS]) + total_of(target, moving[LACKS])
        needed = (impurity(target, moving) - to_beat) * weight * LN2
        cut = cut_by_entropy(target, column, rows, weight_of, moving, best, room, needed, np.bool_(False))
    if cut == 0:
        return math.inf, 0.0
    return impurity(target, best), (column[rows[cut - 1]] + column[rows[cut]]) / 2
