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
    values: Floats, class_column: int, estimates: Estimates, kernels: Kernels, rounded: bool, products: Floats
) -> None:
    """Turn `products`, which start as the priors, into class probabilities."""
    first_label, counts, precision, weight, mean, deviation = estimates
    classes = products.shape[1]
    # Values repeat, above all on a plot's grid, so the latest likelihoods are kept in a small hash table.
    seen, likelihoods = np.empty(REMEMBERED), np.empty((REMEMBERED, classes))
    for column in range(len(precision)):
        if column == class_column:
            continue
        seen.fill(np.nan)
        labels, step = first_label[column + 1] - first_label[column], precision[column]
        for row in range(len(values)):
            value = values[row, column]
            if np.isnan(value):
                continue
            level = value if labels else np.rint(value / step)
            if rounded and not labels:
                value = level * step
            slot = int(min(abs(level), 1e18)) % REMEMBERED
            if seen[slot] != value:
                seen[slot] = value
                for label in range(classes):
                    if labels:
                        likelihood = counts[first_label[column] + int(value), label] / weight[column, label]
                    elif len(kernels.first) == 0 or weight[column, label] == 0:
                        likelihood = step_area(value - mean[column, label], step, deviation[column, label])
                    else:
                        likelihood = _kernel_sum(
                            kernels,
                            column * classes + label,
                            value,
                            step,
                            deviation[column, label],
                            weight[column, label],
                        )
                    likelihoods[slot, label] = max(likelihood, FLOOR)
            highest = 0.0
            for label in range(classes):
                products[row, label] *= likelihoods[slot, label]
                highest = max(highest, products[row, label])
            if highest < FLOOR:
                for label in range(classes):
                    products[row, label] *= RESCALE
    _normalise(products)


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
