"""Filling in missing values."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.moments import extents, means_and_modes
from engine.kernel import kernel
from engine.lines import Line
from engine.lines.filters import LONE_CLASSES_STAY_MISSING
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingValues(Filter):
    """Replaces missing values with the training data's means and modes."""

    weka_name = "weka.filters.unsupervised.attribute.ReplaceMissingValues"

    include_class: bool = option("-unset-class-temporarily", False, "Fill in the class too.")

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        # Often nothing is missing, and then they are never needed.
        typical = cache(lambda: means_and_modes(data))

        def fill(batch: Dataset, every_class: bool) -> Dataset:
            gaps, target = extents(batch).known < len(batch), data.class_index
            if target is not None and not self.include_class:
                gaps[target] = False
            if not gaps.any():
                return batch
            values = _filled(batch.values, np.where(gaps, typical(), np.nan))
            if target is not None and gaps[target] and not every_class:
                missing = np.isnan(batch.values)
                values[missing[:, target] & (missing.sum(axis=1) == 1), target] = np.nan
            return batch.with_columns(batch.attributes, values, batch.class_index)

        return Filtered(fill(data, True), partial(fill, every_class=not LONE_CLASSES_STAY_MISSING.on(line)))


@kernel
def _filled(values: Floats, typical: Floats) -> Floats:
    filled = np.empty(values.shape)
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value, instead = values[row, column], typical[column]
            filled[row, column] = instead if np.isnan(value) else value
    return filled
