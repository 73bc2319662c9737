"""Ridge regression that drops attributes while Akaike's criterion improves."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernel import fused, inlined, inner, kernel, lean
from engine.lanes import load, repeated, store, whole_runs
from engine.learners.linear.normal_equations import Equations, blank_equations, set_up, solve

WEAKEST_FIRST, KEEP_ALL, GREEDY = 0, 1, 2
COLLINEAR = 1.5
"""A standardised coefficient above this is taken as a sign of collinearity."""
RUN = 32


class Recipe(NamedTuple):
    selection: int
    drop_collinear: bool
    ridge: float
    old_arithmetic: bool


class Regression(NamedTuple):
    """A fit, and room to make it in. It serves for any table that is no larger than it was made for."""

    plane: Floats
    kept: Bools
    equations: Equations
    trial: Floats
    squares: Floats
    cells: Floats
    """The table again, flattened by run of instances, column and place in the run."""


@inner
def blank_regression(size: int, width: int, recipe: Recipe) -> Regression:
    padded, equations = whole_runs(size, RUN), blank_equations(width, recipe.old_arithmetic)
    plane, kept = np.empty(width), np.empty(width - 1, np.bool_)
    return Regression(plane, kept, equations, np.empty(width), np.empty(RUN), np.empty(padded * width))


@kernel
def least_squares(table: Floats, weights: Floats, recipe: Recipe) -> tuple[Floats, Bools]:
    """The plane, and which attributes were kept. `table` has at least one row."""
    regression = blank_regression(len(table), table.shape[1], recipe)
    regress(regression, table, weights, recipe)
    return regression.plane, regression.kept


@lean
def regress(regression: Regression, table: Floats, weights: Floats, recipe: Recipe) -> None:
    size, width = table.shape
    equations, plane, kept = regression.equations, regression.plane[:width], regression.kept[: width - 1]
    set_up(equations, table, weights)
    for column in range(len(kept)):
        kept[column] = equations.deviations[column] != 0
    while True:
        solve(equations, kept, recipe.ridge, plane)
        _, strongest = _extremes(equations, plane, kept)
        if strongest < 0 or not recipe.drop_collinear:
            break
        kept[strongest] = False
    if recipe.selection != KEEP_ALL:
        runs = regression.cells[: whole_runs(size, RUN) * width].reshape(-1, width, RUN)
        for row in range(size):
            for column in range(width):
                runs[row // RUN, column, row % RUN] = table[row, column]
        _simplify(regression, size, plane, kept, recipe)


@inlined
def _simplify(regression: Regression, size: int, plane: Floats, kept: Bools, recipe: Recipe) -> None:
    equations, trial, terms = regression.equations, regression.trial[: len(plane)], 1
    for column in range(len(kept)):
        terms += kept[column]
    freedom, full_error = size - terms, _squared_error(regression, size, plane)
    best_score = freedom + 2.0 * terms
    while True:
        terms -= 1
        weakest, _ = _extremes(equations, plane, kept)
        dropped = -1
        for column in range(len(kept)):
            if kept[column] and (recipe.selection == GREEDY or column == weakest):
                kept[column] = False
                solve(equations, kept, recipe.ridge, trial)
                kept[column] = True
                score = _squared_error(regression, size, trial) / full_error * freedom + 2 * terms
                if score < best_score:
                    best_score, dropped = score, column
                    for place in range(len(plane)):
                        plane[place] = trial[place]
        if dropped < 0:
            return
        kept[dropped] = False


@fused
def _extremes(equations: Equations, coefficients: Floats, kept: Bools) -> tuple[int, int]:
    """The kept attribute with the least standardised coefficient, and the most collinear; -1 for none."""
    weakest = strongest = -1
    least, most = 0.0, COLLINEAR
    for column in range(len(kept)):
        if kept[column]:
            size = abs(coefficients[column] * equations.deviations[column] / equations.deviations[len(kept)])
            if weakest < 0 or size < least:
                weakest, least = column, size
            if size > most:
                strongest, most = column, size
    return weakest, strongest


@fused
def _squared_error(regression: Regression, size: int, plane: Floats) -> float:
    """Each instance's terms are added up as in `planes.height`."""
    total, last = 0.0, len(plane) - 1
    for first in range(0, size, RUN):
        cells, fitted = regression.cells[first * len(plane) :], repeated(0.0, RUN)
        for column in range(last):
            if plane[column]:
                fitted += plane[column] * load(cells, column * RUN, RUN)
        errors = fitted + plane[last] - load(cells, last * RUN, RUN)
        store(regression.squares, 0, errors * errors)
        for place in range(min(RUN, size - first)):
            total += regression.squares[place]
    return total
