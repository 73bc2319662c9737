"""Fit and apply a multinomial logistic model. Its last class scores zero, and has no coefficients."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.learners.linear.likelihood import Likelihood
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
        size, width = self.inputs.shape
        columns = np.ones((width + 1, size))
        columns[1:] = self.inputs.T
        centres, scales = _standardise(columns[1:], self.weights) if self.standardise else (0.0, 1.0)
        logs = np.log(np.bincount(self.classes, minlength=self.class_count) + 1.0)
        point = np.zeros((self.class_count - 1, width + 1))
        point[:, 0] = logs[:-1] - logs[-1]
        workspace = np.empty((len(point), size))
        problem = Likelihood(columns, self.classes, self.weights, self.ridge, self.overflows, workspace)
        if self.iterations >= 0:
            minimise(problem, point.reshape(-1), self.iterations, wobble)
        else:
            for _ in steps(range(MOST_RESTARTS)):
                if minimise(problem, point.reshape(-1), RESTART, wobble) < RESTART:
                    break
        slopes = point[:, 1:] / scales
        return np.column_stack([slopes, point[:, 0] - (slopes * centres).sum(axis=1)])


def _standardise(columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """In place. Returns the centres and scales used; an attribute that doesn't vary is left as it is."""
    # Running sums add in order. For an attribute that hardly varies, the deviation is all rounding.
    total = weights.cumsum()[-1]
    weighted = columns * weights
    means = weighted.cumsum(axis=1)[:, -1] / total
    squares = np.abs((weighted * columns).cumsum(axis=1)[:, -1] - total * means * means)
    deviations = np.sqrt(squares / (total - 1)) if total > 1 else np.zeros(len(columns))
    centres, scales = np.where(deviations == 0, 0, means), np.where(deviations == 0, 1, deviations)
    columns -= centres[:, None]
    columns /= scales[:, None]
    return centres, scales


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
