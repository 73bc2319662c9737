"""The penalised multinomial log-likelihood of le Cessie and van Houwelingen, negated for minimising."""

import math
import sys
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import fused, lean

LARGEST_LOG = math.log(sys.float_info.max)
LANES = 32
"""Long sums are kept in this many parts, which vector instructions add up side by side."""
BLOCK = 8 * LANES
LN2_COARSE, LN2_FINE = 0.6931471803691238, 1.9082149292705877e-10
ROUNDER = 1.5 * 2**52
"""Adding it rounds a number to a whole one, and leaves that in the last bits."""
TAYLOR = 1 / np.cumprod([1.0, *range(1, 14)])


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
        totals[row] = _exp(-tops[row])
    for label in range(last):
        for row in range(len(tops)):
            scores[label, row] = odds = _exp(scores[label, row] - tops[row])
            totals[row] += odds
    for row in range(len(tops)):
        loss, product = _add_log(loss, product, weights[row], totals[row])
        totals[row] = weights[row] / totals[row]
    for label in range(last):
        for row in range(len(tops)):
            scores[label, row] = scores[label, row] * totals[row] - weights[row] * (classes[row] == label)
    return loss + math.log(product)


@fused
def _exp(x: float) -> float:
    """For x up to 0, within the last bit, and 0 below -600. Unlike the library's, it can be vectorised."""
    shifted = x * (1 / LN2_COARSE) + ROUNDER
    halvings = shifted - ROUNDER
    rest = (x - halvings * LN2_COARSE) - halvings * LN2_FINE
    square, even, odd = rest * rest, 0.0, 0.0
    for power in range(12, 0, -2):
        even, odd = even * square + TAYLOR[power], odd * square + TAYLOR[power + 1]
    scale = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return 0.0 if x < -600 else float((1 + (rest + square * (even + rest * odd))) * scale)


@fused
def _add_log(loss: float, product: float, weight: float, value: float) -> tuple[float, float]:
    """Add to `loss + log(product)`. One logarithm of a product serves for many unweighted instances."""
    if weight != 1:
        return loss + weight * math.log(value), product
    return (loss, product * value) if product < 1e100 else (loss + math.log(product), value)
