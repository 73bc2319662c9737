"""One pass over the data gives the sums from which a regression on any subset of attributes follows.

Data comes as `columns`: a row for each attribute, and the class last. Every sum runs in the order of
the instances; speed comes from advancing four sums at once, never from regrouping one.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernel import fused, kernel
from engine.learners.linear.solvers import solve_by_cholesky, solve_by_lu


class Equations(NamedTuple):
    means: Floats
    deviations: Floats
    products: Floats
    """The upper triangle of the standardised, weighted cross-products. The last column is with the class."""
    by_lu: bool


@kernel
def equations_of(columns: Floats, weights: Floats, old_arithmetic: bool) -> Equations:
    width, size = columns.shape
    means, deviations = np.zeros(width), np.zeros(width)
    _moments(columns, weights, old_arithmetic, means, deviations)
    roots = np.empty(size)
    for row in range(size):
        roots[row] = math.sqrt(weights[row])
    design = np.empty((width, size))
    for column in range(width):
        centre, scale = (means[column], deviations[column]) if column < width - 1 else (0.0, 1.0)
        for row in range(size):
            design[column, row] = (columns[column, row] - centre) / scale * roots[row]
    products = np.zeros((width, width))
    _cross_products(design, products)
    return Equations(means, deviations, products, old_arithmetic)


@fused
def _moments(columns: Floats, weights: Floats, by_squares: bool, means: Floats, deviations: Floats) -> None:
    """The variance is from the sum of squares, or else by West's running update."""
    width, size = columns.shape
    total = 0.0
    for row in range(size):
        weight = weights[row]
        total += weight
        for column in range(width):
            value = columns[column, row]
            if by_squares:
                deviations[column] += weight * value * value
            elif row == 0:
                means[column] = value
            else:
                step = weight * (value - means[column])
                means[column] += step / total
                deviations[column] += step * (value - means[column])
    for column in range(width):
        summed = 0.0
        for row in range(size):
            summed += weights[row] * columns[column, row]
        means[column] = summed / total if total > 0 else 0.0
        spread = deviations[column] - (summed * summed / total if by_squares else 0.0)
        if total > 1:
            deviations[column] = math.sqrt(max(spread, 0.0) / (total - 1))
        else:
            deviations[column] = 0.0 if by_squares or size == 1 else np.nan


@fused
def _cross_products(design: Floats, products: Floats) -> None:
    last = len(design) - 1
    for column in range(last):
        for a in range(column, last + 1, 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            with_a = with_b = with_c = with_d = 0.0
            for row in range(design.shape[1]):
                value = design[column, row]
                with_a += value * design[a, row]
                with_b += value * design[b, row]
                with_c += value * design[c, row]
                with_d += value * design[d, row]
            products[column, a], products[column, b] = with_a, with_b
            products[column, c], products[column, d] = with_c, with_d


@kernel
def solve(equations: Equations, kept: Bools, ridge: float) -> Floats:
    """A coefficient for each attribute, 0 unless it is kept, and then the intercept."""
    last = len(kept)
    chosen, count = np.empty(last, np.int64), 0
    for column in range(last):
        chosen[count] = column
        count += kept[column]
    matrix, answer = np.empty((count, count)), np.empty(count)
    while True:
        for row in range(count):
            for column in range(row, count):
                matrix[row, column] = matrix[column, row] = equations.products[chosen[row], chosen[column]]
            matrix[row, row] += ridge
            answer[row] = equations.products[chosen[row], last]
        if solve_by_lu(matrix, answer) if equations.by_lu else solve_by_cholesky(matrix, answer):
            break
        # Rounding swallowed the ridge, or there was none.
        ridge = ridge * 10 if ridge > 0 else 1e-8
    coefficients = np.zeros(last + 1)
    coefficients[last] = equations.means[last]
    for place in range(count):
        column = chosen[place]
        coefficients[column] = answer[place] / equations.deviations[column]
        coefficients[last] -= coefficients[column] * equations.means[column]
    return coefficients
