"""Large itemsets, level by level (Agrawal and Srikant, 1994). A level has a row for each itemset."""

import numpy as np

from engine.arrays import Ints
from engine.associations.counting import instances_of, joined, rarest_parts, supports_of
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.progress import report

Itemset = tuple[int, ...]
MOST_ITEMSETS = 1_000_000
"""A run that finds more is refused."""
MOST_TRIES = 100_000_000
"""So is one that has to count more at one level."""


class Items:
    """Every label that occurs, numbered in order."""

    def __init__(self, data: Dataset, first_label: int) -> None:
        words = instances_of(data.values, np.append(0, data.label_counts.cumsum()))[:-1]
        every = [(column, label) for column, count in enumerate(data.label_counts) for label in range(count)]
        used = [item for item in np.flatnonzero(words.any(axis=1)).tolist() if every[item][1] >= first_label]
        self.columns = np.array([every[item][0] for item in used], np.int64)
        self.labels = [every[item][1] for item in used]
        attributes = (data.attributes[column] for column in self.columns.tolist())
        self.names = [
            f"{each.name}={each.labels[at]}" for each, at in zip(attributes, self.labels, strict=True)
        ]
        self._words = words[used]
        self._supports: dict[Itemset, int] = {}

    def support(self, itemset: Itemset) -> int:
        if itemset not in self._supports:
            self._supports[itemset] = int(supports_of(self._words, np.array([itemset]))[0])
        return self._supports[itemset]

    def large(self, singles: Ints, least: int) -> list[Ints]:
        """By size, the itemsets that grow from `singles` and have at least this support."""
        levels, level, room = [], singles[supports_of(self._words, singles) >= least], MOST_ITEMSETS
        while len(level):
            report(0)
            levels.append(level)
            room -= len(level)
            level, complete = joined(self._words, self.columns, level, least, room, MOST_TRIES)
            if not complete:
                raise EngineError(
                    f"Apriori would have to count over {MOST_ITEMSETS:,} itemsets. "
                    "Raise the lowest support (-M), or remove some attributes."
                )
        return levels

    def promising(self, level: Ints, most: int, confidence: float) -> list[Itemset]:
        """Those with at most this support, from which some rule has at least this confidence."""
        if level.shape[1] < 2:
            return []
        supports = supports_of(self._words, level)
        chosen = (supports <= most) & (supports / rarest_parts(self._words, level) >= confidence)
        return list(map(tuple, level[chosen].tolist()))
