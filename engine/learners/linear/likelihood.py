"""The penalised multinomial log-likelihood of le Cessie and van Houwelingen, negated for minimising."""

import math
import sys
from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.kernel import fused, lean

LARGEST_LOG = math.log(sys.float_info.max)


class Likelihood(NamedTuple):
    """A point has a run of coefficients, intercept first, for each class but the last."""

    columns: Floats
    """A row for each attribute, after a row of ones."""
    classes: Ints
    weights: Floats
    ridge: float
    overflows: bool
    """Whether the loss is infinite once the odds on the last class are too large for a float."""
    scores: Floats
    """Working space: a row for each class but the last."""


@lean
def loss_and_gradient(problem: Likelihood, point: Floats, gradient: Floats, ceiling: float) -> float:
    """A point whose loss is above `ceiling` is of no use, so it gets no gradient."""
    _score(problem, point)
    loss = _two_class_residuals(problem) if len(problem.scores) == 1 else _scores_to_residuals(problem)
    columns, residuals = problem.columns, problem.scores
    width = len(columns)
    for place in range(len(point)):
        loss += problem.ridge * point[place] * point[place] if place % width else 0.0
    if loss > ceiling:
        return loss
    for label in range(len(residuals)):
        for a in range(0, width, 4):
            b, c, d = min(a + 1, width - 1), min(a + 2, width - 1), min(a + 3, width - 1)
            with_a = with_b = with_c = with_d = 0.0
            for row in range(columns.shape[1]):
                residual = residuals[label, row]
                with_a += residual * columns[a, row]
                with_b += residual * columns[b, row]
                with_c += residual * columns[c, row]
                with_d += residual * columns[d, row]
            start = label * width
            gradient[start + a], gradient[start + b] = with_a, with_b
            gradient[start + c], gradient[start + d] = with_c, with_d
        for place in range(label * width + 1, (label + 1) * width):
            gradient[place] += 2 * problem.ridge * point[place]
    return loss


@fused
def _score(problem: Likelihood, point: Floats) -> None:
    columns, scores = problem.columns, problem.scores
    width, size = columns.shape
    for label in range(len(scores)):
        intercept = point[label * width]
        for row in range(size):
            scores[label, row] = intercept
        start, whole = label * width, width - (width - 1) % 4
        # Four attributes a pass, because reading and writing the scores is most of the cost.
        for at in range(1, whole, 4):
            a, b, c, d = point[start + at : start + at + 4]
            for row in range(size):
                first_two = a * columns[at, row] + b * columns[at + 1, row]
                scores[label, row] += first_two + c * columns[at + 2, row] + d * columns[at + 3, row]
        for at in range(whole, width):
            coefficient = point[start + at]
            for row in range(size):
                scores[label, row] += coefficient * columns[at, row]


@fused
def _scores_to_residuals(problem: Likelihood) -> float:
    """Replace each score by its weighted error in probability, and return the loss."""
    scores = problem.scores
    last = len(scores)
    loss, product = 0.0, 1.0
    for row in range(scores.shape[1]):
        actual, weight = problem.classes[row], problem.weights[row]
        top = -math.inf
        for label in range(last):
            top = max(top, scores[label, row])
        if problem.overflows and -top > LARGEST_LOG:
            return math.inf
        top = max(top, 0.0)
        loss += weight * (top - (scores[actual, row] if actual < last else 0.0))
        total = math.exp(-top)
        for label in range(last):
            scores[label, row] = math.exp(scores[label, row] - top)
            total += scores[label, row]
        share = weight / total
        for label in range(last):
            scores[label, row] = scores[label, row] * share - (weight if label == actual else 0.0)
        loss, product = _add_log(loss, product, weight, total)
    return loss + math.log(product)


@fused
def _two_class_residuals(problem: Likelihood) -> float:
    """The same, with one exponential an instance and no branch on its class."""
    scores = problem.scores[0]
    loss, product, lowest = 0.0, 1.0, 0.0
    for row in range(len(scores)):
        score, weight, is_first = scores[row], problem.weights[row], 1.0 - problem.classes[row]
        lesser = math.exp(-abs(score))
        lowest = min(lowest, score)
        loss += weight * (max(score, 0.0) - is_first * score)
        scores[row] = weight * (max(lesser, 1.0 * (score > 0)) / (1 + lesser) - is_first)
        loss, product = _add_log(loss, product, weight, 1 + lesser)
    return math.inf if problem.overflows and -lowest > LARGEST_LOG else loss + math.log(product)


@fused
def _add_log(loss: float, product: float, weight: float, value: float) -> tuple[float, float]:
    """Add to `loss + log(product)`. One logarithm of a product serves for many unweighted instances."""
    if weight != 1:
        return loss + weight * math.log(value), product
    return (loss, product * value) if product < 1e100 else (loss + math.log(product), value)
