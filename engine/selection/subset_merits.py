"""Hall's merit of subsets: how much they go with the class, over how much they go with each other."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.kernel import kernel
from engine.selection.base import Subset
from engine.selection.correlations import Correlations

Singles = NDArray[np.float32]


class SubsetMerits:
    """Each correlation is worked out when it is first needed."""

    def __init__(self, correlations: Correlations, target: int) -> None:
        self._correlations, self._target = correlations, target
        self._spreads = np.array(correlations.spreads)
        shape = (len(self._spreads),) * 2
        # Weka keeps correlations in single precision, which settles near ties.
        self._table, self._known = np.zeros(shape, np.float32), np.zeros(shape, np.bool_)

    def between(self, first: int, second: int) -> float:
        if not self._known[first, second]:
            self._known[first, second] = True
            self._work_out(np.array([[first, second]]))
        return float(self._table[first, second])

    def of(self, subsets: Sequence[Subset]) -> list[float]:
        columns = np.fromiter(chain.from_iterable(subsets), np.int64)
        sizes = np.fromiter(map(len, subsets), np.int64)
        self._work_out(
            np.array(_new_pairs(columns, sizes, self._target, self._known), np.int64).reshape(-1, 2)
        )
        merits: list[float] = _merits(columns, sizes, self._target, self._table, self._spreads).tolist()
        return merits

    def _work_out(self, pairs: Ints) -> None:
        self._table[pairs[:, 0], pairs[:, 1]] = self._correlations.between(pairs)


@kernel
def _new_pairs(columns: Ints, sizes: Ints, target: int, known: Bools) -> list[int]:
    """The pairs that these subsets need and that aren't known, one after another. It marks them as known."""
    pairs, start = [], 0
    for size in sizes:
        for place in range(start, start + size):
            for earlier in range(start, place + 1):
                column, other = columns[place], columns[earlier] if earlier < place else target
                if not known[column, other]:
                    known[column, other] = True
                    pairs.append(column)
                    pairs.append(other)
        start += size
    return pairs


@kernel
def _merits(columns: Ints, sizes: Ints, target: int, table: Singles, spreads: Floats) -> Floats:
    merits, start = np.zeros(len(sizes)), 0
    for subset in range(len(sizes)):
        relevance, redundancy = 0.0, 0.0
        for place in range(start, start + sizes[subset]):
            column = columns[place]
            relevance += spreads[column] * table[column, target]
            redundancy += spreads[column] * spreads[column]
            for other in columns[start:place]:
                redundancy += 2 * spreads[column] * spreads[other] * table[column, other]
        merits[subset] = abs(relevance) / math.sqrt(abs(redundancy)) if redundancy else 0.0
        start += sizes[subset]
    return merits
