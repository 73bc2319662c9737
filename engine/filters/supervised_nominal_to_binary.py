"""Nominal attributes as numbers, guided by the class."""

from dataclasses import dataclass

import numpy as np

from engine.data import limits
from engine.data.dataset import Dataset
from engine.filters.base import Filtered
from engine.filters.indicators import Indicating, nominal_inputs
from engine.filters.recoding import LOOKED_UP, Recoding, Rule, recoded
from engine.lines import Line
from engine.sorting import sorted_rows


@dataclass(frozen=True, kw_only=True)
class SupervisedNominalToBinary(Indicating):
    """Turns nominal attributes into 0 and 1. With a numeric class, labels are ranked by its mean first."""

    weka_name = "weka.filters.supervised.attribute.NominalToBinary"

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        columns = nominal_inputs(data, range(len(data.attributes)))
        numeric_class = data.class_attribute.is_numeric
        if self.nominal and not self.every_label and (data.label_counts[columns] <= 2).all():
            return recoded(data, {})
        if numeric_class:
            labelled = data.labelled()
            return recoded(data, {column: self._ladder(labelled, column) for column in columns})
        return recoded(data, {each: self.one_for_each_label(data.attributes[each], line) for each in columns})

    def _ladder(self, data: Dataset, column: int) -> Recoding:
        """An attribute for each cut in the ranking, as in CART (Breiman and others, 1984)."""
        attribute = data.attributes[column]
        size = len(attribute.labels)
        limits.check_shape(size, size)
        known = ~np.isnan(data.values[:, column])
        labels, weights = data.values[known, column].astype(np.int64), data.weights[known]
        counts = np.bincount(labels, weights, size)
        sums = np.bincount(labels, weights * data.targets[known], size)
        means = np.zeros(size)
        if counts.any():
            means[:] = sum(sums.tolist()) / sum(counts.tolist())
            np.divide(sums, counts, out=means, where=counts > 0)
        order = sorted_rows(means)
        ranked = [attribute.labels[label] for label in order]
        places = order.argsort()
        return [
            (
                self.indicator(f"{attribute.name}={','.join(ranked[cut:])}"),
                Rule(LOOKED_UP, (places >= cut).tolist()),
            )
            for cut in range(1, size)
        ]
