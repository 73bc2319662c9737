"""A sort that leaves equal values in the order in which Weka's does, on both lines.

That order decides how fractional weights are added up, and so which of two equally good splits wins.
It is the order given by Sedgewick's quicksort with the median of three as its pivot.
"""

import sys

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import inlined, kernel

LAST = sys.float_info.max
"""The key of a missing value."""
PENDING = 128
"""Room for the ranges that wait to be sorted. The smaller side goes first, so they are few."""


def sorted_rows(values: Floats) -> Ints:
    """The positions of `values` in ascending order, missing values last."""
    rows = np.arange(len(values))
    quicksort(np.fmin(values, LAST), rows, len(rows), np.empty(PENDING, np.int64))
    return rows


@kernel
def quicksort(keys: Floats, rows: Ints, count: int, pending: Ints) -> None:
    """Sort the first `count` keys, none of them NaN, and move `rows` with them."""
    low, high, waiting = 0, count - 1, 0
    while True:
        if high - low > 2:
            pivot = _partition(keys, rows, low, high)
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


@kernel
def _partition(keys: Floats, rows: Ints, low: int, high: int) -> int:
    _order_three(keys, rows, low, high)
    _swap(keys, rows, (low + high) // 2, high - 1)
    pivot = keys[high - 1]
    left, right = low + 1, high - 2
    while True:
        while keys[left] < pivot:
            left += 1
        while keys[right] > pivot:
            right -= 1
        if left >= right:
            _swap(keys, rows, left, high - 1)
            return left
        _swap(keys, rows, left, right)
        left, right = left + 1, right - 1


@kernel
def _order_three(keys: Floats, rows: Ints, low: int, high: int) -> None:
    middle = (low + high) // 2
    for first, second in ((low, middle), (low, high), (middle, high)):
        if keys[first] > keys[second]:
            _swap(keys, rows, first, second)


@inlined
def _swap(keys: Floats, rows: Ints, first: int, second: int) -> None:
    keys[first], keys[second] = keys[second], keys[first]
    rows[first], rows[second] = rows[second], rows[first]
