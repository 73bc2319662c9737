"""Fit and apply a multinomial logistic model. Its last class scores zero, and has no coefficients."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.learners.linear.likelihood import Likelihood
from engine.learners.linear.quasi_newton import minimise
from engine.progress import steps

RESTART = 200
"""With no limit on iterations, the search forgets its curvature after this many."""
MOST_RESTARTS = 1000


class Sample(NamedTuple):
    inputs: Floats
    classes: Ints
    weights: Floats
    class_count: int


def fit_multinomial(sample: Sample, ridge: float, iterations: int, standardise: bool) -> Floats:
    """A row for each class but the last: its coefficients, then its intercept. No limit is `iterations=-1`."""
    size, width = sample.inputs.shape
    columns = np.ones((width + 1, size))
    columns[1:] = sample.inputs.T
    centres, scales = _standardise(columns[1:], sample.weights) if standardise else (np.zeros(width), np.ones(width))
    logs = np.log(np.bincount(sample.classes, minlength=sample.class_count) + 1.0)
    point = np.zeros((sample.class_count - 1, width + 1))
    point[:, 0] = logs[:-1] - logs[-1]
    problem = Likelihood(columns, sample.classes, sample.weights, ridge, np.empty((len(point), size)))
    if iterations >= 0:
        minimise(problem, point.reshape(-1), iterations)
    else:
        for _ in steps(range(MOST_RESTARTS)):
            if minimise(problem, point.reshape(-1), RESTART) < RESTART:
                break
    slopes = point[:, 1:] / scales
    return np.column_stack([slopes, point[:, 0] - (slopes * centres).sum(axis=1)])


def _standardise(columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """In place. Returns the centres and scales used; an attribute that doesn't vary is left as it is."""
    total = weights.sum()
    weighted = columns * weights
    means = weighted.sum(axis=1) / total
    squares = np.abs((weighted * columns).sum(axis=1) - total * means * means)
    deviations = np.sqrt(squares / (total - 1)) if total > 1 else np.zeros(len(columns))
    centres, scales = np.where(deviations == 0, 0, means), np.where(deviations == 0, 1, deviations)
    columns -= centres[:, None]
    columns /= scales[:, None]
    return centres, scales


def probabilities(coefficients: Floats, inputs: Floats) -> Floats:
    scores = np.zeros((len(inputs), len(coefficients) + 1))
    # Not a matrix product, whose rounding varies by row and would part the ties between equal instances.
    for label, row in enumerate(coefficients):
        scores[:, label] = (inputs * row[:-1]).sum(axis=1) + row[-1]
    totals = np.zeros_like(scores)
    with np.errstate(over="ignore"):
        for label in range(scores.shape[1]):
            totals += np.exp(scores[:, label, None] - scores)
    return 1 / totals
