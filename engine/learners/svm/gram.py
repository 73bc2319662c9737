"""Kernel values, one at a time or a row at a time. Both ways add in the same order and so agree exactly."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernel import inlined, kernel, lean

POLYNOMIAL, RADIAL, OLD_RADIAL = 0, 1, 2
CACHE_CELLS = 1 << 24
"""The most kernel values that one machine keeps: 128 MB, touched only as rows are filled."""
ROW_COST = 6
"""A whole row costs about as much as one in so many of its values computed singly."""


class Formula(NamedTuple):
    shape: int
    power: float
    """The polynomial's exponent, or the radial function's gamma."""
    offset: float = 0.0


class Gram(NamedTuple):
    formula: Formula
    points: Floats
    columns: Floats
    """`points`, transposed."""
    squares: Floats
    rows: Floats
    slots: Ints
    """Where each point's row is in `rows`. While negative, it counts single uses up towards -1."""
    filled: Ints


@kernel
def gram_of(formula: Formula, points: Floats) -> Gram:
    size, width = points.shape
    columns, squares, slots = np.empty((width, size)), np.zeros(size), np.empty(size, np.int64)
    for row in range(size):
        slots[row] = -1 - size // ROW_COST
        for column in range(width):
            columns[column, row] = points[row, column]
            squares[row] += points[row, column] * points[row, column]
    rows = np.empty((min(size, CACHE_CELLS // max(size, 1)), size))
    return Gram(formula, points, columns, squares, rows, slots, np.zeros(1, np.int64))


@lean
def from_product(formula: Formula, product: float, square: float, other_square: float) -> float:
    """The kernel of two points, from their dot products with each other and with themselves."""
    if formula.shape == RADIAL:
        return math.exp(-formula.power * (square - 2 * product + other_square))
    if formula.shape == OLD_RADIAL:
        return math.exp(formula.power * (2 * product - square - other_square))
    base = product + formula.offset
    return base if formula.power == 1 else base * base if formula.power == 2 else math.pow(base, formula.power)


@inlined
def between(gram: Gram, other: int, vector: int) -> float:
    """`vector` is a support vector: one that is asked about often enough has its row kept."""
    slot = gram.slots[vector]
    return float(gram.rows[slot, other]) if slot >= 0 else _uncached(gram, other, vector)


@lean
def _uncached(gram: Gram, other: int, vector: int) -> float:
    if gram.slots[vector] < -1:
        gram.slots[vector] += 1
    elif gram.filled[0] < len(gram.rows):
        gram.slots[vector] = gram.filled[0]
        _fill_row(gram, gram.points[vector], gram.rows[gram.filled[0]])
        gram.filled[0] += 1
    product = 0.0
    for column in range(gram.points.shape[1]):
        product += gram.points[other, column] * gram.points[vector, column]
    return from_product(gram.formula, product, gram.squares[other], gram.squares[vector])


@lean
def _fill_row(gram: Gram, vector: Floats, row: Floats) -> None:
    for other in range(len(row)):
        row[other] = 0.0
    square = 0.0
    for column in range(len(vector)):
        value = vector[column]
        if value != 0:
            square += value * value
            for other in range(len(row)):
                row[other] += value * gram.columns[column, other]
    for other in range(len(row)):
        row[other] = from_product(gram.formula, row[other], gram.squares[other], square)


@kernel
def weighted_sums(formula: Formula, vectors: Floats, coefficients: Floats, points: Floats) -> Floats:
    """For each point, its kernels with the vectors, each times its coefficient."""
    gram = gram_of(formula, points)
    sums, row = np.zeros(len(points)), np.empty(len(points))
    for vector in range(len(vectors)):
        _fill_row(gram, vectors[vector], row)
        for other in range(len(points)):
            sums[other] += coefficients[vector] * row[other]
    return sums
