"""The gain from splitting a node's rows on one attribute: in information, or in scatter removed."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernel import fused, lean
from engine.learners.forests.counting import Counter, Places, line_up, score_cuts, settle_cut
from engine.learners.forests.sweep import between, cut_by_entropy, cut_by_scatter
from engine.learners.forests.tallies import (
    SQUARES,
    SUM,
    WEIGHT,
    Target,
    add,
    add_all,
    class_entropy,
    clear,
    impurity,
    scatter,
    total_of,
)
from engine.learners.trees.entropy import LN2
from engine.learners.trees.rows import RowLists

MARGIN = 1e-8
"""Far more than the rounding error of a counted cut's score, in bits of gain."""


class Split(NamedTuple):
    """A split being judged. It has room for the attribute with the most branches."""

    tallies: Floats
    shares: Floats
    """The part of the known weight that takes each branch. A row with a missing value divides likewise."""
    moving: Floats
    """Two tallies to work in."""
    room: Floats


def split_for(branches: int, width: int, room: Floats) -> Split:
    return Split(np.zeros((branches, width)), np.zeros(branches), np.zeros((2, width)), room)


@fused
def judge_labels(
    target: Target,
    split: Split,
    column: Floats,
    branches: int,
    rows: RowLists,
    weight_of: Floats,
    recounts: bool,
) -> float:
    """The gain from a branch for each label."""
    tallies, first_missing = split.tallies[:branches], len(rows)
    clear(tallies)
    for place in range(len(rows)):
        label = column[rows[place]]
        if math.isnan(label):
            first_missing = min(first_missing, place)
        else:
            add(target, tallies[np.uint32(label)], rows[place], weight_of[rows[place]])
    whole = split.moving[1]
    for moment in range(target.width if target.numeric else 0):
        whole[moment] = 0.0
        for branch in range(branches):
            whole[moment] += tallies[branch, moment]
    if _find_shares(target, tallies, split.shares) == 1 and not target.numeric:
        return 0.0
    for place in range(first_missing, len(rows)):
        if recounts or math.isnan(column[rows[place]]):
            _share_out(target, tallies, split.shares, whole, rows[place], weight_of[rows[place]])
    return _gain(target, tallies, whole)


@fused
def judge_sorted(
    target: Target, split: Split, column: Floats, rows: RowLists, weight_of: Floats, needed: float
) -> tuple[float, float]:
    """The gain and threshold of the best cut of rows that are in order, with missing values last.

    Sharing those out only dilutes a gain, so one that is short of `needed` without them is given as 0.
    """
    known = len(rows)
    while known > 0 and math.isnan(column[rows[known - 1]]):
        known -= 1
    tallies, moving = split.tallies[:2], split.moving
    clear(moving)
    add_all(target, moving[1], rows[:known], weight_of)
    if target.numeric:
        cut = cut_by_scatter(target, column, rows[:known], weight_of, moving, tallies)
    else:
        cut = cut_by_entropy(
            target, column, rows[:known], weight_of, moving, tallies, split.room, needed, np.bool_(True)
        )
        if cut == 0:
            return 0.0, math.nan
    _find_shares(target, tallies, split.shares)
    for place in range(known, len(rows)):
        _share_out(target, tallies, split.shares, moving[1], rows[place], weight_of[rows[place]])
    gain = _gain(target, tallies, moving[1])
    return gain, between(column[rows[cut - 1]], column[rows[cut]]) if cut else math.nan


@fused
def judge_counted(
    target: Target, split: Split, counter: Counter, places: Places, attribute: int,
    rows: RowLists, weight_of: Floats, total: float, prior: float, to_beat: float,
) -> tuple[float, float]:  # fmt: skip
    """As `judge_sorted`, for countable rows in any order. A gain short of `to_beat` is only estimated."""
    values, classes, bit = places.values[attribute], places.classes[attribute], total * LN2
    count = line_up(counter, places.of_row[attribute], rows, weight_of)
    score = score_cuts(counter, target, values, classes, count)
    if score < max(to_beat - MARGIN, 2 * MARGIN) * bit:
        return score / bit, math.nan
    least, tallies = score - MARGIN * bit, split.tallies[:2]
    found = settle_cut(counter, target, values, classes, count, least, prior, split.moving, tallies)
    _find_shares(target, tallies, split.shares)
    return found


@lean
def countable(target: Target, complete: Bools, rows: RowLists, weight_of: Floats) -> bool:
    total = 0.0
    for place in range(len(rows)):
        weight = weight_of[rows[place]]
        total += weight
        if (
            weight < 1
            or int(weight) != weight
            or total >= len(target.whole_logs)
            or not complete[rows[place]]
        ):
            return False
    return not target.numeric


@fused
def _find_shares(target: Target, tallies: Floats, shares: Floats) -> int:
    """Returns the number of branches that have any weight."""
    known, taken = 0.0, 0
    for branch in range(len(tallies)):
        shares[branch] = total_of(target, tallies[branch])
        known += shares[branch]
        taken += shares[branch] > 0
    for branch in range(len(tallies)):
        shares[branch] = shares[branch] / known if known > 0 else 1.0 / len(tallies)
    return taken


@fused
def _gain(target: Target, tallies: Floats, whole: Floats) -> float:
    """`whole` is the tally of all the rows, which only a numeric class needs."""
    prior = scatter(whole) if target.numeric else class_entropy(target, tallies)
    return prior - impurity(target, tallies)


@fused
def _share_out(
    target: Target, tallies: Floats, shares: Floats, whole: Floats, row: int, weight: float
) -> None:
    if not target.numeric:
        for branch in range(len(tallies)):
            tallies[branch, target.classes[row]] += shares[branch] * weight
        return
    add(target, whole, row, weight)
    value = target.values[row]
    for branch in range(len(tallies)):
        tallies[branch, SUM] += shares[branch] * value * weight
        tallies[branch, SQUARES] += shares[branch] * value * value * weight
        tallies[branch, WEIGHT] += shares[branch] * weight
