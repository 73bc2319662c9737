"""Shuffling instances."""

from dataclasses import dataclass

import numpy as np

from engine.data.dataset import Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.columns import (
    first_batch_only,
)
from engine.lines import Line
from engine.random import seeded, shuffle
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class Randomize(Filter):
    """Shuffles the training instances."""

    weka_name = "weka.filters.unsupervised.instance.Randomize"

    seed: int = option("-S", 42, "The random seed.")

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        rows = np.arange(len(data))
        shuffle(rows, seeded(self.seed))
        return first_batch_only(data.take(rows))
