"""Filling in missing values."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.filters.base import Filter, Filtered
from engine.filters.columns import fitted
from engine.filters.moments import means_and_modes
from engine.lines import Line
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class ReplaceMissingValues(Filter):
    """Replaces missing values with the training data's means and modes."""

    weka_name = "weka.filters.unsupervised.attribute.ReplaceMissingValues"

    include_class: bool = option("-unset-class-temporarily", False, "Fill in the class too.")

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        @cache  # often nothing is missing, and then they are never needed
        def typical() -> Floats:
            values = means_and_modes(data)
            if data.class_index is not None and not self.include_class:
                values[data.class_index] = np.nan
            return values

        def apply(batch: Dataset) -> Dataset:
            missing = np.isnan(batch.values)
            if not missing.any():
                return batch
            return batch.with_columns(
                batch.attributes, np.where(missing, typical(), batch.values), batch.class_index
            )

        return fitted(data, apply)
