"""Rank numbers. Only the distinct ones are sorted: data and predictions repeat, and ties slow a sort."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, kernel

SCRAMBLER = 0x9E3779B97F4A7C15
"""2^64 over the golden ratio, for Knuth's multiplicative hashing."""


def column_ranks(table: Floats) -> Ints:
    """A row for each column: how many distinct values are below each of its own. NaN counts as infinity."""
    # NumPy sorts several times faster without NaN.
    columns = np.fmin(table.T, np.inf, order="C")
    ranks = np.empty(columns.shape, np.int64)
    counts = _number_distinct(columns, ranks)
    orders = [column[:count].argsort() for column, count in zip(columns, counts.tolist(), strict=True)]
    _renumber(ranks, counts, np.concatenate([counts[:0], *orders]))
    return ranks


@kernel
def _number_distinct(columns: Floats, numbers: Ints) -> Ints:
    """Number each column's values as they first appear, move one of each to its front, and count them."""
    bits = 1
    while 1 << bits < 4 * columns.shape[1]:
        bits += 1
    slots, counts = np.empty(1 << bits, np.uint32), np.empty(len(columns), np.int64)
    for each in range(len(columns)):
        column, count = columns[each], 0
        for cell in range(len(slots)):
            slots[cell] = 0
        for row in range(len(column)):
            value = column[row] + 0.0  # Which makes -0 into 0.
            slot = _hashed(value, bits)
            while slots[slot] and column[slots[slot] - 1] != value:
                slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
            if not slots[slot]:
                column[count] = value
                slots[slot] = count = count + 1
            numbers[each, row] = slots[slot] - 1
        counts[each] = count
    return counts


@fused
def _hashed(value: float, bits: int) -> np.uint64:
    key = np.float64(value).view(np.uint64)
    return np.uint64(((key ^ (key >> np.uint64(32))) * np.uint64(SCRAMBLER)) >> np.uint64(64 - bits))


@kernel
def _renumber(numbers: Ints, counts: Ints, orders: Ints) -> None:
    """`orders` has each column's numbers by rising value, end to end."""
    rank_of, start = np.empty(numbers.shape[1], np.int64), 0
    for each in range(len(numbers)):
        for rank in range(counts[each]):
            rank_of[orders[start + rank]] = rank
        for row in range(numbers.shape[1]):
            numbers[each, row] = rank_of[np.uint64(numbers[each, row])]
        start += counts[each]
