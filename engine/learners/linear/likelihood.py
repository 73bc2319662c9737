"""The penalised multinomial log-likelihood of le Cessie and van Houwelingen, negated for minimising."""

import math
import sys
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.exponential import falling_exp
from engine.kernel import fused, lean

LARGEST_LOG = math.log(sys.float_info.max)
LANES = 32
"""Long sums are kept in this many parts, which vector instructions add up side by side."""
BLOCK = 8 * LANES


class Likelihood(NamedTuple):
    """A point has a run of coefficients, intercept first, for each class but the last."""

    columns: Floats
    """A row for each attribute, after a row of ones. Zeros fill it to a whole number of blocks."""
    classes: Ints
    weights: Floats
    ridge: float
    overflows: bool
    """Whether the loss is infinite once the odds on the last class are too large for a float."""
    scores: Floats
    """Working space: a row for each class but the last, as long as those of `columns`."""
    tops: Floats
    totals: Floats
    lanes: Floats


def blank_likelihood(
    width: int, classes: Ints, class_count: int, weights: Floats, ridge: float, overflows: bool
) -> Likelihood:
    """The caller fills in the attributes' rows of `columns`."""
    size = len(classes)
    columns = np.zeros((width + 1, -(-size // BLOCK) * BLOCK))
    columns[0, :size] = 1
    scores = np.zeros((class_count - 1, columns.shape[1]))
    room = np.empty(size), np.empty(size), np.empty(LANES)
    return Likelihood(columns, classes, weights, ridge, overflows, scores, *room)


@lean
def loss_and_gradient(problem: Likelihood, point: Floats, gradient: Floats, ceiling: float) -> float:
    """A point whose loss is above `ceiling` is of no use, so it gets no gradient."""
    _score(problem, point)
    loss = _scores_to_residuals(problem)
    columns, residuals = problem.columns, problem.scores
    width = len(columns)
    for place in range(len(point)):
        loss += problem.ridge * point[place] * point[place] if place % width else 0.0
    if loss > ceiling:
        return loss
    for column in range(width):
        for label in range(len(residuals)):
            place = label * width + column
            penalty = 2 * problem.ridge * point[place] if column else 0.0
            gradient[place] = _long_dot(residuals[label], columns[column], problem.lanes) + penalty
    return loss


@fused
def _long_dot(first: Floats, second: Floats, lanes: Floats) -> float:
    for lane in range(len(lanes)):
        lanes[lane] = 0.0
    for block in range(len(first) // BLOCK):
        one, other = first[block * BLOCK :], second[block * BLOCK :]
        for lane in range(len(lanes)):
            part = lanes[lane]
            for turn in range(BLOCK // LANES):
                part += one[turn * LANES + lane] * other[turn * LANES + lane]
            lanes[lane] = part
    total = 0.0
    for lane in range(0, LANES, 4):
        total += (lanes[lane] + lanes[lane + 1]) + (lanes[lane + 2] + lanes[lane + 3])
    return total


@fused
def _score(problem: Likelihood, point: Floats) -> None:
    columns, scores = problem.columns, problem.scores
    width, size = len(columns), len(problem.classes)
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
    scores, classes, weights = problem.scores, problem.classes, problem.weights
    tops, totals, last = problem.tops, problem.totals, len(scores)
    for row in range(len(tops)):
        tops[row] = -math.inf
    for label in range(last):
        for row in range(len(tops)):
            tops[row] = scores[label, row] if scores[label, row] > tops[row] else tops[row]
    loss, product = 0.0, 1.0
    for row in range(len(tops)):
        if problem.overflows and -tops[row] > LARGEST_LOG:
            return math.inf
        tops[row] = tops[row] if tops[row] > 0 else 0.0
        loss += weights[row] * (tops[row] - scores[min(classes[row], last - 1), row] * (classes[row] < last))
    for row in range(len(tops)):
        totals[row] = falling_exp(-tops[row])
    for label in range(last):
        for row in range(len(tops)):
            scores[label, row] = odds = falling_exp(scores[label, row] - tops[row])
            totals[row] += odds
    for row in range(len(tops)):
        loss, product = _add_log(loss, product, weights[row], totals[row])
        totals[row] = weights[row] / totals[row]
    for label in range(last):
        for row in range(len(tops)):
            scores[label, row] = scores[label, row] * totals[row] - weights[row] * (classes[row] == label)
    return loss + math.log(product)


@fused
def _add_log(loss: float, product: float, weight: float, value: float) -> tuple[float, float]:
    """Add to `loss + log(product)`. One logarithm of a product serves for many unweighted instances."""
    if weight != 1:
        return loss + weight * math.log(value), product
    return (loss, product * value) if product < 1e100 else (loss + math.log(product), value)
