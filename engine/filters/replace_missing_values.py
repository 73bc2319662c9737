"""Filling in missing values."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from engine.data.dataset import Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.moments import means_and_modes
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
            missing = np.isnan(batch.values)
            if data.class_index is not None and not self.include_class:
                missing[:, data.class_index] = False
            elif data.class_index is not None and not every_class:
                missing[:, data.class_index] &= missing.sum(axis=1) > 1
            if not missing.any():
                return batch
            return batch.with_columns(
                batch.attributes, np.where(missing, typical(), batch.values), batch.class_index
            )

        return Filtered(fill(data, True), partial(fill, every_class=not LONE_CLASSES_STAY_MISSING.on(line)))
