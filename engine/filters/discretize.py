"""Discretization that ignores the class."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.filters.base import Filtered
from engine.filters.bins import Binning
from engine.kernel import kernel
from engine.lines import Line
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class Discretize(Binning):
    """Cuts numeric attributes into bins of equal width or equal frequency."""

    weka_name = "weka.filters.unsupervised.attribute.Discretize"

    bins: int = option("-B", 10, "The most bins for an attribute.", least=1, most=10_000)
    equal_frequency: bool = option("-F", False, "Give each bin about as many instances.")
    bin_weight: float = option("-M", -1.0, "With equal frequency, the instances in a bin, in place of -B.")
    optimise: bool = option("-O", False, "With equal width, choose the number of bins by leave-one-out.")
    include_class: bool = option("-unset-class-temporarily", False, "Discretize the class too.")

    def fit(self, data: Dataset, line: Line = Line.CURRENT) -> Filtered:
        columns = self.columns(data, self.include_class)
        return self.binned(data, {column: self._cuts(data, column) for column in columns}, line)

    def _cuts(self, data: Dataset, column: int) -> Floats:
        values, weights = data.values[:, column].copy(), data.weights
        if not (known := ~np.isnan(values)).all():
            values, weights = values[known], weights[known]
        if not len(values):
            return np.empty(0)
        if not self.equal_frequency:
            cuts = _equal_width(values, self.bins)
            # Weka finds the best number of bins, yet keeps the width of the most that it tried.
            return cuts[: _likeliest_bins(values, weights, self.bins) - 1] if self.optimise else cuts
        if (weights == weights[0]).all():
            values.sort()
        else:
            order = values.argsort()
            values, weights = values[order], weights[order]
        total = float(weights.cumsum()[-1])
        if self.bin_weight > 0:
            share, most = self.bin_weight, int(min(total / self.bin_weight, len(values)))
        else:
            share, most = total / self.bins, self.bins - 1
        return _equal_frequency(values, weights, total, share, most)


def _equal_width(values: Floats, bins: int) -> Floats:
    low = float(values.min())
    width = (float(values.max()) - low) / bins
    return low + width * np.arange(1.0, bins) if width > 0 else np.empty(0)


def _likeliest_bins(values: Floats, weights: Floats, most: int) -> int:
    """The histogram under which each value, left out in turn, is most probable."""
    low, high = values.min(), values.max()
    best, least = 1, math.inf
    for bins in range(1, most + 1 if high > low else 0):
        width = (high - low) / bins
        # Rounding can leave the greatest value above the last edge, and so in no bin.
        edges = low + width * np.arange(1.0, bins + 1)
        counts = np.bincount(edges.searchsorted(values), weights, bins + 1)[:-1]
        if counts.min() >= 2 and (surprise := -(counts * np.log((counts - 1) / width)).sum()) < least:
            best, least = bins, surprise
    return best


@kernel
def _equal_frequency(values: Floats, weights: Floats, left: float, share: float, most: int) -> Floats:
    """Close each bin at the gap between values that is nearest its share, then share out what is left."""
    cuts = np.empty(most)
    made, held = 0, 0.0
    gap, held_at_gap = -1, 0.0  # the latest gap inside the open bin
    for row in range(len(values) - 1):
        held += weights[row]
        left -= weights[row]
        if values[row] == values[row + 1] or made == most:
            continue
        if held < share:
            gap, held_at_gap = row, held
            continue
        if gap >= 0 and share - held_at_gap < held - share:
            cuts[made] = (values[gap] + values[gap + 1]) / 2
            held -= held_at_gap
            gap, held_at_gap = row, held
        else:
            cuts[made] = (values[row] + values[row + 1]) / 2
            gap, held = -1, 0.0
        made += 1
        share = (left + held) / (most + 1 - made)
    if made < most and gap >= 0:
        cuts[made] = (values[gap] + values[gap + 1]) / 2
        made += 1
    return cuts[:made]
