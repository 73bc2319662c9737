"""Bayes's rule over the estimates. A number's likelihood is the area over one step of its precision."""

import math

import numpy as np

from engine.arrays import Floats
from engine.kernel import kernel, lean
from engine.learners.bayes.estimates import Estimates, Kernels

FLOOR = 1e-75
"""No likelihood is lower, and a product that falls below it is scaled up."""
RESCALE = 1e75
NEGLIGIBLE = 0.01
"""Further kernels are left out once they could add only this share."""
REMEMBERED = 1024
ROOT_HALF = math.sqrt(0.5)
PEAK = 1 / math.sqrt(2 * math.pi)


@kernel
def multiply_likelihoods(
    values: Floats,
    class_column: int,
    estimates: Estimates,
    kernels: Kernels,
    densities: bool,
    products: Floats,
) -> None:
    """Turn `products`, which start as the priors, into class probabilities."""
    first_label, precision = estimates.first_label, estimates.precision
    classes, rounded = products.shape[1], densities or len(kernels.first) == 0
    # Values repeat, above all on a plot's grid, so the latest likelihoods are kept in a small hash table.
    seen, likelihoods = np.empty(REMEMBERED), np.empty((REMEMBERED, classes))
    for column in range(len(precision)):
        if column == class_column:
            continue
        seen.fill(np.nan)
        step = 1.0 if first_label[column] < first_label[column + 1] else precision[column]
        for row in range(len(values)):
            if np.isnan(values[row, column]):
                continue
            level = np.rint(values[row, column] / step)
            value = level * step if rounded else values[row, column]
            slot = int(min(abs(level), 1e18)) % REMEMBERED
            if seen[slot] != value:
                seen[slot] = value
                _likelihoods(estimates, kernels, column, value, densities, likelihoods, slot)
            highest = 0.0
            for label in range(classes):
                products[row, label] *= max(likelihoods[slot, label], FLOOR)
                highest = max(highest, products[row, label])
            if highest < FLOOR:
                for label in range(classes):
                    products[row, label] *= RESCALE
    _normalise(products)


@lean
def _likelihoods(
    estimates: Estimates,
    kernels: Kernels,
    column: int,
    value: float,
    densities: bool,
    table: Floats,
    slot: int,
) -> None:
    first_label, counts, precision, weight, mean, deviation = estimates
    classes, step = table.shape[1], precision[column]
    unit = step if densities else 1.0
    for label in range(classes):
        total, spread = weight[column, label], deviation[column, label]
        if first_label[column] < first_label[column + 1]:
            table[slot, label] = counts[first_label[column] + int(value), label] / total
        elif len(kernels.first) == 0:
            table[slot, label] = step_area(value - mean[column, label], step, spread) / unit
        elif total == 0:
            table[slot, label] = step_area(value, step, spread)
        else:
            table[slot, label] = (
                _kernel_sum(kernels, column * classes + label, value, step, spread, total) / unit
            )


@kernel
def step_area(offset: float, step: float, deviation: float) -> float:
    """The area under a normal curve over a step whose middle is `offset` from the mean."""
    z, width = offset / deviation, step / deviation
    # A thin step needs only the density's Hermite series. High in the upper tail, though, Weka's
    # difference of two numbers near 1 is mostly rounding error, and that has to be reproduced.
    if width < 0.05 and z < 4 and abs(z) * width < 0.15:
        s, w = z * z, width * width
        second, fourth, sixth = s - 1, (s - 6) * s + 3, ((s - 15) * s + 45) * s - 15
        series = 1 + w * (second * (1 / 24) + w * (fourth * (1 / 1920) + w * sixth * (1 / 322560)))
        return PEAK * width * math.exp(-0.5 * s) * series
    return _area_below((offset + step / 2) / deviation) - _area_below((offset - step / 2) / deviation)


@kernel
def _area_below(z: float) -> float:
    if z > 8.5:
        return 1.0
    x = z * ROOT_HALF
    if abs(x) < ROOT_HALF:
        return 0.5 + 0.5 * math.erf(x)
    tail = 0.5 * math.erfc(abs(x))
    return 1 - tail if x > 0 else tail


@lean
def _kernel_sum(
    kernels: Kernels, cell: int, value: float, step: float, deviation: float, weight: float
) -> float:
    """Work outwards from `value`, first up and then down, until the rest is negligible."""
    first, end = kernels.first[cell], kernels.first[cell + 1]
    above = first
    while above < end and kernels.centres[above] < value:
        above += 1
    total, counted = 0.0, 0.0
    for start, stop, direction in ((above, end, 1), (above - 1, first - 1, -1)):
        for place in range(start, stop, direction):
            area = step_area(kernels.centres[place] - value, step, deviation)
            total += area * kernels.weights[place]
            counted += kernels.weights[place]
            if area * (weight - counted) < total * NEGLIGIBLE:
                break
    return total / weight


@kernel
def _normalise(products: Floats) -> None:
    for row in range(len(products)):
        total = 0.0
        for label in range(products.shape[1]):
            total += products[row, label]
        for label in range(products.shape[1]):
            products[row, label] /= total
