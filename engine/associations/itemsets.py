"""Large itemsets, level by level (Agrawal and Srikant, 1994). Each item's rows are the bits of an integer."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations, groupby
from operator import and_, itemgetter

import numpy as np

from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.progress import steps

Itemset = tuple[int, ...]
MOST_ITEMSETS = 1_000_000
"""A run that has to count more is refused."""


class Items:
    """Every label that occurs, numbered in order, and the support of each itemset counted so far."""

    def __init__(self, data: Dataset, first_label: int) -> None:
        self.names: list[str] = []
        self.columns: list[int] = []
        self.labels: list[int] = []
        self._rows: list[int] = []
        self._supports: dict[Itemset, int] = {}
        for column, (attribute, values) in enumerate(zip(data.attributes, data.values.T.copy(), strict=True)):
            for label in range(first_label, len(attribute.labels)):
                if rows := int.from_bytes(np.packbits(values == label).tobytes()):
                    self.names.append(f"{attribute.name}={attribute.labels[label]}")
                    self.columns.append(column)
                    self.labels.append(label)
                    self._rows.append(rows)

    def support(self, itemset: Itemset) -> int:
        if itemset not in self._supports:
            if len(self._supports) == MOST_ITEMSETS:
                raise EngineError(
                    f"Apriori would have to count over {MOST_ITEMSETS:,} itemsets. "
                    "Raise the lowest support (-M), or remove some attributes."
                )
            self._supports[itemset] = reduce(and_, map(self._rows.__getitem__, itemset)).bit_count()
        return self._supports[itemset]

    def large(self, singles: Iterable[Itemset], least: int) -> list[list[Itemset]]:
        """By size, the itemsets that grow from `singles` and have at least this support."""
        levels = []
        while level := [each for each in singles if self.support(each) >= least]:
            levels.append(level)
            singles = self._candidates(level, len(levels[0][0]) - 1)
        return levels

    def _candidates(self, level: list[Itemset], first: int) -> Iterator[Itemset]:
        """Itemsets one longer, which stay large without any one of their items from `first` on."""
        known, columns = set(level), self.columns
        gaps = range(first, len(level[0]) - 1)
        for family in steps([list(group) for _, group in groupby(level, itemgetter(slice(-1)))]):
            for one, other in combinations(family, 2):
                if columns[one[-1]] != columns[other[-1]]:
                    joined = one + other[-1:]
                    for gap in gaps:
                        if joined[:gap] + joined[gap + 1 :] not in known:
                            break
                    else:
                        yield joined
