"""Cut points by recursive minimum entropy, stopped by description length.

Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for classification
learning" (1993); Kononenko, "On biases in estimating multi-valued attributes" (1995).
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import inlined, kernel, lean

LN2 = math.log(2)
FAYYAD, FEWER_CUTS, KONONENKO = 0, 1, 2
"""Stopping criteria. FEWER_CUTS charges only for cuts between distinct values, and adds to either."""


class Run(NamedTuple):
    """One attribute's known values in ascending order, with each one's class and weight."""

    values: Floats
    classes: Ints
    weights: Floats
    xlogx: Floats
    """x ln x for whole numbers."""


def mdl_cuts(data: Dataset, columns: list[int], criterion: int = FAYYAD) -> dict[int, Floats]:
    """The ascending cut points of each of these numeric columns. A value on a cut lies below it."""
    data = data.labelled()
    classes = data.targets.astype(np.int64)
    xlogx = _xlogx_table(len(data) + 1)
    cuts = {}
    for column in columns:
        run = _sorted_run(data.values, column, data.ranks[column], classes, data.weights, xlogx)
        cuts[column] = np.sort(_cuts(run, data.class_count, criterion))
    return cuts


@kernel
def _xlogx_table(size: int) -> Floats:
    table = np.zeros(size)
    for x in range(1, size):
        table[x] = x * math.log(x)
    return table


@kernel
def _sorted_run(
    values: Floats, column: int, ranks: Ints, classes: Ints, weights: Floats, xlogx: Floats
) -> Run:
    """A counting sort by rank."""
    top = 0
    for rank in ranks:
        top = max(top, rank)
    places = np.zeros(top + 2, np.int64)
    for rank in ranks:
        places[rank + 1] += 1
    for rank in range(top):
        places[rank + 1] += places[rank]
    run = Run(np.empty(len(ranks)), np.empty(len(ranks), np.int64), np.empty(len(ranks)), xlogx)
    known = 0
    for row, rank in enumerate(ranks):
        place = places[rank]
        places[rank] += 1
        run.values[place] = values[row, column]
        run.classes[place] = classes[row]
        run.weights[place] = weights[row]
        known += not math.isnan(values[row, column])
    return Run(run.values[:known], run.classes[:known], run.weights[:known], xlogx)


@kernel
def _cuts(run: Run, class_count: int, criterion: int) -> Floats:
    cuts = np.empty(len(run.values))
    found = 0
    # Class weights below and above the moving cut, then the same for the best cut, then in all.
    moving, best, total = np.empty((2, class_count)), np.empty((2, class_count)), np.empty((1, class_count))
    waiting = [(0, len(run.values))]
    while waiting:
        start, end = waiting.pop()
        split, candidates = _best_split(run, start, end, moving, best, total)
        if split > start and _pays(best, total, end - start - 1, candidates, criterion, run.xlogx):
            cuts[found] = (run.values[split - 1] + run.values[split]) / 2
            found += 1
            waiting.append((start, split))
            waiting.append((split, end))
    return cuts[:found]


@lean
def _best_split(
    run: Run, start: int, end: int, moving: Floats, best: Floats, total: Floats
) -> tuple[int, int]:
    """Where the upper part begins (`start` if no cut gains), and how many cuts were possible."""
    values, classes, weights, xlogx = run
    labels = moving.shape[1]
    for label in range(labels):
        moving[0, label] = total[0, label] = 0
    for row in range(start, end):
        total[0, classes[row]] += weights[row]
    for label in range(labels):
        moving[1, label] = total[0, label]
    least, split, candidates = _entropy(total, 0, 1, xlogx), start, 0
    for row in range(start, end - 1):
        moving[0, classes[row]] += weights[row]
        moving[1, classes[row]] -= weights[row]
        if values[row] == values[row + 1]:
            continue
        candidates += 1
        if _inside_one_class(run, row, start, end):
            continue
        entropy = _entropy(moving, 0, 2, xlogx)
        if entropy < least:
            least, split = entropy, row + 1
            for label in range(labels):
                best[0, label], best[1, label] = moving[0, label], moving[1, label]
    return split, candidates


@inlined
def _inside_one_class(run: Run, row: int, start: int, end: int) -> bool:
    """The best cut is never between two lone values of one class (Fayyad and Irani's theorem)."""
    return bool(
        run.classes[row] == run.classes[row + 1]
        and run.weights[row + 1] > 0
        and (row == start or run.values[row - 1] != run.values[row])
        and (row + 2 == end or run.values[row + 1] != run.values[row + 2])
    )


@inlined
def _xlogx(x: float, table: Floats) -> float:
    if 0 <= x < len(table) and x == int(x):
        return float(table[int(x)])
    return x * math.log(x) if x > 0 else 0.0


@lean
def _entropy(counts: Floats, first: int, last: int, xlogx: Floats) -> float:
    """Bits for the class of an instance, given which of these parts it is in."""
    nats = weight = 0.0
    for part in range(first, last):
        size = 0.0
        for label in range(counts.shape[1]):
            nats += _xlogx(counts[part, label], xlogx)
            size += counts[part, label]
        nats -= _xlogx(size, xlogx)
        weight += size
    return -nats / (weight * LN2) if weight > 0 else 0.0


@kernel
def _present(counts: Floats, part: int) -> tuple[int, float]:
    """The number of classes in a part, and its weight."""
    classes, weight = 0, 0.0
    for count in counts[part]:
        classes += count > 0
        weight += count
    return classes, weight


@kernel
def _coding_cost(counts: Floats, part: int, classes: int) -> float:
    """Kononenko's bits for a part: its class frequencies, then which instance has which class."""
    weight = _present(counts, part)[1]
    nats = math.lgamma(weight + classes) - math.lgamma(classes)
    for count in counts[part]:
        nats -= math.lgamma(max(count, 0) + 1)
    return nats / LN2


@kernel
def _pays(best: Floats, total: Floats, gaps: int, candidates: int, criterion: int, xlogx: Floats) -> bool:
    """Whether the cut saves more bits than it takes to state."""
    classes, weight = _present(total, 0)
    place = math.log2(candidates if criterion & FEWER_CUTS else gaps)
    if criterion & KONONENKO:
        after = place + _coding_cost(best, 0, classes) + _coding_cost(best, 1, classes)
        return _coding_cost(total, 0, classes) > after
    before = _entropy(total, 0, 1, xlogx)
    saved = classes * before
    for part in range(2):
        saved -= _present(best, part)[0] * _entropy(best, part, part + 1, xlogx)
    cost = place + math.log2(3.0**classes - 2) - saved
    return before - _entropy(best, 0, 2, xlogx) > cost / weight
