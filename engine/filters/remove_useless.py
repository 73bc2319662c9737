"""Dropping attributes that can't help."""

from dataclasses import dataclass

import numpy as np

from engine.data.dataset import Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.columns import (
    selected,
)
from engine.lines import Line
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class RemoveUseless(Filter):
    """Removes attributes that never vary, and nominal ones that hardly ever repeat."""

    weka_name = "weka.filters.unsupervised.attribute.RemoveUseless"

    most_distinct: float = option(
        "-M", 99.0, "The most distinct labels allowed, as a percentage of the values."
    )

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        columns = range(len(data.attributes))
        return selected(
            data, [each for each in columns if each == data.class_index or self._useful(data, each)]
        )

    def _useful(self, data: Dataset, column: int) -> bool:
        values = data.values[:, column]
        values = values[~np.isnan(values)]
        if not len(values) or values.min() == values.max():
            return False
        if not data.attributes[column].is_nominal:
            return True
        return bool(
            np.count_nonzero(np.bincount(values.astype(np.int64))) / len(values) * 100 <= self.most_distinct
        )
