"""Fit and apply a multinomial logistic model. Its last class scores zero, and has no coefficients."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import lean
from engine.learners.linear.likelihood import blank_likelihood
from engine.learners.linear.quasi_newton import minimise
from engine.progress import steps

RESTART = 200
"""With no limit on iterations, the search forgets its curvature after this many."""
MOST_RESTARTS = 1000
EXACT = np.ones(1)


@dataclass(frozen=True)
class Task:
    inputs: Floats
    classes: Ints
    weights: Floats
    class_count: int
    ridge: float
    iterations: int
    """-1 for no limit."""
    standardise: bool
    overflows: bool

    def solve(self, wobble: Floats = EXACT) -> Floats:
        """A row for each class but the last: its coefficients, then its intercept."""
        width = self.inputs.shape[1]
        problem = blank_likelihood(
            width, self.classes, self.class_count, self.weights, self.ridge, self.overflows
        )
        centres, scales = np.zeros(width), np.ones(width)
        if self.standardise:
            _measure(self.inputs, self.weights, centres, scales)
        _standardise(self.inputs, centres, scales, problem.columns)
        logs = np.log(np.bincount(self.classes, minlength=self.class_count) + 1.0)
        point = np.zeros((self.class_count - 1, width + 1))
        point[:, 0] = logs[:-1] - logs[-1]
        if self.iterations >= 0:
            minimise(problem, point.reshape(-1), self.iterations, wobble)
        else:
            for _ in steps(range(MOST_RESTARTS)):
                if minimise(problem, point.reshape(-1), RESTART, wobble) < RESTART:
                    break
        slopes = point[:, 1:] / scales
        return np.column_stack([slopes, point[:, 0] - (slopes * centres).sum(axis=1)])


@lean
def _measure(inputs: Floats, weights: Floats, centres: Floats, scales: Floats) -> None:
    """Each attribute's mean and deviation, or 0 and 1 if it doesn't vary."""
    # Sums run in row order. For an attribute that hardly varies, the deviation is all rounding.
    total = 0.0
    for column in range(len(scales)):
        scales[column] = 0.0
    for row in range(len(inputs)):
        total += weights[row]
        for column in range(len(scales)):
            centres[column] += inputs[row, column] * weights[row]
            scales[column] += inputs[row, column] * weights[row] * inputs[row, column]
    for column in range(len(scales)):
        mean = centres[column] / total
        deviation = np.sqrt(abs(scales[column] - total * mean * mean) / (total - 1)) if total > 1 else 0.0
        centres[column], scales[column] = (mean, deviation) if deviation else (0.0, 1.0)


@lean
def _standardise(inputs: Floats, centres: Floats, scales: Floats, columns: Floats) -> None:
    for column in range(len(scales)):
        for row in range(len(inputs)):
            columns[column + 1, row] = (inputs[row, column] - centres[column]) / scales[column]


def log_odds(coefficients: Floats, inputs: Floats) -> Floats:
    """Each class's against the last, for each instance."""
    scores = np.zeros((len(inputs), len(coefficients) + 1))
    # Not a matrix product, whose rounding varies by row and would part the ties between equal instances.
    for label, row in enumerate(coefficients):
        scores[:, label] = (inputs * row[:-1]).sum(axis=1) + row[-1]
    return scores


def probabilities(scores: Floats) -> Floats:
    totals = np.zeros_like(scores)
    with np.errstate(over="ignore"):
        for label in range(scores.shape[1]):
            totals += np.exp(scores[:, label, None] - scores)
    return 1 / totals
