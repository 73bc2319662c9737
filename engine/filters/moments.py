"""Weighted statistics of each column, summed in row order so that the last bit is Weka's."""

import math

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.lines import Line
from engine.lines.filters import RUNNING_VARIANCE


def means(data: Dataset) -> Floats:
    """0 for a column with no known values."""
    weight, total, _ = _sums(data.values, data.weights)
    result: Floats = np.divide(total, weight, out=np.zeros_like(total), where=weight > 0)
    return result


def means_and_modes(data: Dataset) -> Floats:
    """Each numeric attribute's mean and each nominal one's commonest label. NaN where there is neither."""
    typical = _filling_means(data.values, data.weights)
    for column, attribute in enumerate(data.attributes):
        if attribute.is_nominal and attribute.labels:
            typical[column] = _mode(data.values, column, data.weights, len(attribute.labels))
        elif not attribute.is_numeric:
            typical[column] = np.nan
    return typical


def variances(data: Dataset, line: Line) -> Floats:
    """Sample variances, and 0 for a column with too little weight to have one."""
    if RUNNING_VARIANCE.on(line):
        weight, spread = _running_spread(data.values, data.weights)
    else:
        weight, total, squares = _sums(data.values, data.weights)
        spread = squares - total * total / np.maximum(weight, 1)
    result: Floats = np.divide(spread, weight - 1, out=np.zeros_like(spread), where=weight > 1)
    return np.maximum(result, 0)


@kernel
def _sums(values: Floats, weights: Floats) -> Floats:
    """Three rows: the weight of the known values, their sum and the sum of their squares."""
    sums = np.zeros((3, values.shape[1]))
    for row, weight in enumerate(weights):
        for column in range(values.shape[1]):
            value = values[row, column]
            if not math.isnan(value):
                sums[0, column] += weight
                sums[1, column] += weight * value
                sums[2, column] += weight * value * value
    return sums


@kernel
def _filling_means(values: Floats, weights: Floats) -> Floats:
    """Means whose divisor is the whole weight less each missing value's, which rounds differently."""
    whole = 0.0
    for weight in weights:
        whole += weight
    known, sums = np.full(values.shape[1], whole), np.zeros(values.shape[1])
    for row, weight in enumerate(weights):
        for column in range(values.shape[1]):
            if math.isnan(values[row, column]):
                known[column] -= weight
            else:
                sums[column] += weight * values[row, column]
    for column in range(values.shape[1]):
        sums[column] = sums[column] / known[column] if known[column] > 1e-6 else 0
    return sums


@kernel
def _running_spread(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """West's weighted update (1979) of the mean and of the squared deviations from it."""
    seen, mean, spread = np.zeros(values.shape[1]), np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for row, weight in enumerate(weights):
        for column in range(values.shape[1]):
            value = values[row, column]
            if weight > 0 and not math.isnan(value):
                pull = weight * (value - mean[column])
                mean[column] = value if seen[column] == 0 else mean[column] + pull / (seen[column] + weight)
                spread[column] += pull * (value - mean[column])
                seen[column] += weight
    return seen, spread


@kernel
def _mode(values: Floats, column: int, weights: Floats, labels: int) -> int:
    """The first label gets whatever weight the others leave, so rounding breaks ties as in Weka."""
    counts = np.zeros(labels)
    for weight in weights:
        counts[0] += weight
    for row, weight in enumerate(weights):
        if not math.isnan(values[row, column]):
            counts[int(values[row, column])] += weight
        counts[0] -= weight
    best = 0
    for label in range(labels):
        if counts[label] > counts[best]:
            best = label
    return best
