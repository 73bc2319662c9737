"""What NaiveBayes learns about each attribute within each class (John and Langley, 1995).

A numeric attribute is first rounded to its precision: the mean gap between its distinct values.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.sorting import LAST, PENDING, quicksort

DEFAULT_PRECISION = 0.01
NO_DEVIATION = 1e-10
DEVIATIONS_PER_STEP = 6
"""At its narrowest, a normal curve has three deviations on each side within one step of precision."""


class Estimates(NamedTuple):
    first_label: Ints
    """Attribute `a` has the rows of `counts` from `first_label[a]` to `first_label[a + 1]`."""
    counts: Floats
    """By label and class, starting from Laplace's 1."""
    precision: Floats
    weight: Floats
    """By attribute and class, as are `mean` and `deviation`."""
    mean: Floats
    deviation: Floats


class Kernels(NamedTuple):
    """Each attribute's distinct rounded values within each class, ascending."""

    first: Ints
    """Where those of `attribute * classes + class` begin. Empty if normal curves are used instead."""
    centres: Floats
    weights: Floats


NO_KERNELS = Kernels(np.empty(0, np.int64), np.empty(0), np.empty(0))
_sorted: WeakKeyDictionary[Dataset, tuple[Ints, Floats]] = WeakKeyDictionary()


def in_wekas_order(data: Dataset) -> Dataset:
    """Weka adds the instances up in the order left by sorting them on each numeric attribute in turn."""
    rows = np.arange(len(data))
    _sort_by_each(data.values, np.flatnonzero(data.label_counts == 0), rows, np.empty(PENDING, np.int64))
    return data.take(rows)


def estimate(data: Dataset) -> Estimates:
    first_label = np.zeros(len(data.attributes) + 1, np.int64)
    data.label_counts.cumsum(out=first_label[1:])
    precision = np.full(len(data.attributes), DEFAULT_PRECISION)
    numeric = np.flatnonzero(data.label_counts == 0)
    if len(data) and len(numeric):
        whole, rows = data.origin or (data, np.arange(len(data)))
        present = np.zeros(len(whole), np.bool_)
        present[rows] = True
        _mean_gaps(*_sorted_columns(whole), numeric, present, precision)
    weight, mean, deviation = np.zeros((3, len(data.attributes), data.class_count))
    weight += data.label_counts[:, None]
    counts = np.ones((first_label[-1], data.class_count))
    estimates = Estimates(first_label, counts, precision, weight, mean, deviation)
    _tally(data.values, data.targets, data.weights, estimates)
    return estimates


def place_kernels(data: Dataset, estimates: Estimates) -> Kernels:
    """Also replaces each deviation with the kernels' width: their range over the root of their weight."""
    sizes = np.zeros(estimates.weight.shape, np.int64)
    centres, weights = [np.empty(0)], [np.empty(0)]
    for column in np.flatnonzero(data.label_counts == 0):
        precision = estimates.precision[column]
        known = ~np.isnan(data.values[:, column]) & (data.weights > 0)
        levels, level = np.unique(np.rint(data.values[known, column] / precision), return_inverse=True)
        cells, earliest, cell = np.unique(
            data.targets[known].astype(np.int64) * len(levels) + level, return_index=True, return_inverse=True
        )
        label, level = np.divmod(cells, max(len(levels), 1))
        # A kernel at zero has the sign of its earliest value, and Weka 3.8 prints that.
        centres.append(np.copysign(levels[level] * precision, data.values[known, column][earliest]))
        weights.append(np.bincount(cell, data.weights[known]).astype(float))
        sizes[column] = np.bincount(label, minlength=data.class_count)
        present = sizes[column] > 0
        last = sizes[column].cumsum()[present] - 1
        spread = centres[-1][last] - centres[-1][last - sizes[column, present] + 1]
        width = spread / np.sqrt(estimates.weight[column, present])
        estimates.deviation[column, present] = np.maximum(width, precision / DEVIATIONS_PER_STEP)
    return Kernels(np.append(0, sizes.cumsum()), np.concatenate(centres), np.concatenate(weights))


def _sorted_columns(whole: Dataset) -> tuple[Ints, Floats]:
    """Each numeric attribute's rows and values in ascending order, which all of a dataset's folds share."""
    if whole not in _sorted:
        columns = whole.values.T[whole.label_counts == 0]
        rows = np.ascontiguousarray(columns.argsort())
        _sorted[whole] = rows, np.take_along_axis(columns, rows, axis=1)
    return _sorted[whole]


@kernel
def _sort_by_each(values: Floats, columns: Ints, rows: Ints, pending: Ints) -> None:
    keys = np.empty(len(rows))
    for column in columns:
        for place, row in enumerate(rows):
            keys[place] = LAST if np.isnan(values[row, column]) else values[row, column]
        quicksort(keys, rows, len(rows), pending)


@kernel
def _mean_gaps(rows: Ints, ordered: Floats, columns: Ints, present: Bools, precision: Floats) -> None:
    kept = np.empty(len(present))
    for axis, column in enumerate(columns):
        count = 0
        for place in range(len(present)):
            kept[count] = ordered[axis, place]
            count += present[rows[axis, place]]
        total, gaps = 0.0, 0
        for place in range(1, count):
            gap = kept[place] - kept[place - 1]
            total += gap if gap > 0 else 0.0
            gaps += gap > 0
        if gaps:
            precision[column] = total / gaps


@kernel
def _tally(values: Floats, targets: Floats, weights: Floats, estimates: Estimates) -> None:
    first_label, counts, precision, weight, mean, deviation = estimates
    sums, squares = np.zeros(weight.shape), np.zeros(weight.shape)
    for row in range(len(values)):
        label, share = int(targets[row]), weights[row]
        for column in range(len(precision)):
            value = values[row, column]
            if np.isnan(value):
                continue
            if first_label[column] < first_label[column + 1]:
                counts[first_label[column] + int(value), label] += share
            else:
                value = np.rint(value / precision[column]) * precision[column]
                sums[column, label] += value * share
                squares[column, label] += value * value * share
            weight[column, label] += share
    for column in range(len(precision)):
        for label in range(weight.shape[1]):
            variance = 0.0
            if weight[column, label] > 0:
                mean[column, label] = sums[column, label] / weight[column, label]
                scatter = squares[column, label] - mean[column, label] * sums[column, label]
                variance = abs(scatter) / weight[column, label]
            spread = np.sqrt(variance) if np.sqrt(variance) > NO_DEVIATION else 0.0
            deviation[column, label] = max(spread, precision[column] / DEVIATIONS_PER_STEP)
