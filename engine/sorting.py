"""A sort that leaves equal values in the order in which Weka's does, on both lines.

That order decides how fractional weights are added up, and so which of two equally good splits wins.
It is the order given by Sedgewick's quicksort with the median of three as its pivot.
"""

import sys

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, lean

LAST = sys.float_info.max
"""The key of a missing value."""
WAITING = 128
"""Room for the ranges that wait to be sorted. The smaller side goes first, so they are few."""
SHORT = 2048
"""The longest range that is partitioned from lists."""
PENDING = WAITING + 2 * SHORT
"""The size of `quicksort`'s working space, whatever the number of keys."""


def sorted_rows(values: Floats) -> Ints:
    """The positions of `values` in ascending order, missing values last."""
    rows = np.arange(len(values))
    quicksort(np.fmin(values, LAST), rows, len(rows), np.empty(PENDING, np.int64))
    return rows


@lean
def quicksort(keys: Floats, rows: Ints, count: int, room: Ints) -> None:
    """Sort the first `count` keys, none of them NaN, and move `rows` with them."""
    pending, rising, falling = room[:WAITING], room[WAITING:], room[WAITING + SHORT :]
    low, high, waiting = np.int64(0), count - 1, 0
    while True:
        if high - low > 2:
            pivot = _partition(keys, rows, low, high, rising, falling)
            if pivot - low < high - pivot:
                pending[waiting], pending[waiting + 1], high = pivot + 1, high, pivot - 1
            else:
                pending[waiting], pending[waiting + 1], low = low, pivot - 1, pivot + 1
            waiting += 2
            continue
        if high > low:
            _order_three(keys, rows, low, high)
        if waiting == 0:
            return
        waiting -= 2
        low, high = pending[waiting], pending[waiting + 1]


@fused
def _partition(keys: Floats, rows: Ints, low: int, high: int, rising: Ints, falling: Ints) -> int:
    _order_three(keys, rows, low, high)
    _swap(keys, rows, (low + high) // 2, high - 1)
    if high - low <= SHORT:
        border = _exchange_listed(keys, rows, low, high, rising, falling)
    else:
        border = _exchange(keys, rows, low, high)
    _swap(keys, rows, border, high - 1)
    return border


@fused
def _exchange(keys: Floats, rows: Ints, low: int, high: int) -> int:
    """Hoare's exchanges about the pivot at `high - 1`. Returns where the larger keys begin."""
    pivot, left, right = keys[high - 1], low + 1, high - 2
    while True:
        while keys[left] < pivot:
            left += 1
        while keys[right] > pivot:
            right -= 1
        if left >= right:
            return left
        _swap(keys, rows, left, right)
        left, right = left + 1, right - 1


@fused
def _exchange_listed(keys: Floats, rows: Ints, low: int, high: int, rising: Ints, falling: Ints) -> int:
    """The same exchanges, with the keys that stop each scan listed first so that no jump depends on one."""
    pivot, large, small = keys[high - 1], np.uint64(0), np.uint64(0)
    for step in range(1, high - low):
        rising[large], falling[small] = low + step, high - 1 - step
        large += np.uint64(keys[np.uint64(low + step)] >= pivot)
        small += np.uint64(keys[np.uint64(high - 1 - step)] <= pivot)
    pair, border = 0, high
    while rising[pair] < falling[pair]:
        _swap(keys, rows, rising[pair], falling[pair])
        border = falling[pair]
        pair += 1
    return min(border, int(rising[pair]))


@fused
def _order_three(keys: Floats, rows: Ints, low: int, high: int) -> None:
    middle = (low + high) // 2
    for first, second in ((low, middle), (low, high), (middle, high)):
        _swap(keys, rows, first, first + (second - first) * (keys[first] > keys[second]))


@fused
def _swap(keys: Floats, rows: Ints, first: int, second: int) -> None:
    one, other = np.uint64(first), np.uint64(second)
    keys[one], keys[other] = keys[other], keys[one]
    rows[one], rows[other] = rows[other], rows[one]
