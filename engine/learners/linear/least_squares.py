"""Ridge regression that drops attributes while Akaike's criterion improves."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernel import fused, kernel, lean
from engine.learners.linear.normal_equations import Equations, equations_of, solve

WEAKEST_FIRST, KEEP_ALL, GREEDY = 0, 1, 2
COLLINEAR = 1.5
"""A standardised coefficient above this is taken as a sign of collinearity."""


class Recipe(NamedTuple):
    selection: int
    drop_collinear: bool
    ridge: float
    old_arithmetic: bool


@kernel
def least_squares(columns: Floats, weights: Floats, recipe: Recipe) -> tuple[Floats, Bools]:
    """The coefficients, with the intercept last, and which attributes were kept."""
    equations = equations_of(columns, weights, recipe.old_arithmetic)
    kept = np.empty(len(columns) - 1, np.bool_)
    for column in range(len(kept)):
        kept[column] = equations.deviations[column] != 0
    coefficients = solve(equations, kept, recipe.ridge)
    while recipe.drop_collinear:
        _, strongest = _extremes(equations, coefficients, kept)
        if strongest < 0:
            break
        kept[strongest] = False
        coefficients = solve(equations, kept, recipe.ridge)
    if recipe.selection != KEEP_ALL:
        coefficients = _simplify(columns, equations, coefficients, kept, recipe)
    return coefficients, kept


@kernel
def _simplify(columns: Floats, equations: Equations, best: Floats, kept: Bools, recipe: Recipe) -> Floats:
    terms = 1
    for column in range(len(kept)):
        terms += kept[column]
    freedom = columns.shape[1] - terms
    fitted = np.empty(columns.shape[1])
    full_error = _squared_error(columns, best, fitted)
    best_score = freedom + 2.0 * terms
    while True:
        terms -= 1
        weakest, _ = _extremes(equations, best, kept)
        dropped = -1
        for column in range(len(kept)):
            if kept[column] and (recipe.selection == GREEDY or column == weakest):
                kept[column] = False
                trial = solve(equations, kept, recipe.ridge)
                kept[column] = True
                score = _squared_error(columns, trial, fitted) / full_error * freedom + 2 * terms
                if score < best_score:
                    best, best_score, dropped = trial, score, column
        if dropped < 0:
            return best
        kept[dropped] = False


@fused
def _extremes(equations: Equations, coefficients: Floats, kept: Bools) -> tuple[int, int]:
    """The kept attribute with the least standardised coefficient, and the most collinear; -1 for none."""
    weakest = strongest = -1
    least, most = 0.0, COLLINEAR
    for column in range(len(kept)):
        if kept[column]:
            size = abs(coefficients[column] * equations.deviations[column] / equations.deviations[-1])
            if weakest < 0 or size < least:
                weakest, least = column, size
            if size > most:
                strongest, most = column, size
    return weakest, strongest


@fused
def _squared_error(columns: Floats, coefficients: Floats, fitted: Floats) -> float:
    apply_linear(columns, coefficients, fitted)
    total, last = 0.0, len(columns) - 1
    for row in range(len(fitted)):
        error = fitted[row] - columns[last, row]
        total += error * error
    return total


@lean
def apply_linear(columns: Floats, coefficients: Floats, fitted: Floats) -> None:
    """Add up each instance's terms in the order of the attributes, and the intercept last."""
    last = len(coefficients) - 1
    for row in range(len(fitted)):
        fitted[row] = 0.0
    for column in range(last):
        coefficient = coefficients[column]
        if coefficient != 0:
            for row in range(len(fitted)):
                fitted[row] += coefficient * columns[column, row]
    intercept = coefficients[last]
    for row in range(len(fitted)):
        fitted[row] += intercept
