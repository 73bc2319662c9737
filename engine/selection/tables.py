"""Tables of how often two nominal attributes' labels occur together, and the information in them.

A table's last row and last column count missing values.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.filters.supervised_discretize import SupervisedDiscretize
from engine.kernel import kernel
from engine.lines import Line
from engine.logarithm import log
from engine.schemes.parse import parse_scheme

LN2 = math.log(2)
TINY = 1e-6
"""Less information than this counts as none."""


class Codes(NamedTuple):
    """Labels by attribute and row, with a missing value as one more label."""

    labels: Ints
    sizes: Ints
    weights: Floats

    def table(self, first: int, second: int) -> Floats:
        return cross_table(self.labels, self.sizes, self.weights, first, second)


@kernel
def cross_table(labels: Ints, sizes: Ints, weights: Floats, first: int, second: int) -> Floats:
    table = np.zeros((sizes[first], sizes[second]))
    for row in range(len(weights)):
        table[labels[first, row], labels[second, row]] += weights[row]
    return table


def discretized(data: Dataset, line: Line) -> Dataset:
    if np.isnan(data.targets).any():
        raise EngineError("As in Weka, attributes can't be ranked while some instances have no class.")
    if data.label_counts.all():
        return data
    return _discretizer().fit(data, line).data


@cache
def _discretizer() -> SupervisedDiscretize:
    return parse_scheme(f"{SupervisedDiscretize.weka_name} -E", SupervisedDiscretize)


def coded(data: Dataset) -> Codes:
    return Codes(_labels(data.values, data.label_counts), data.label_counts + 1, data.weights)


@kernel
def _labels(values: Floats, label_counts: Ints) -> Ints:
    labels = np.empty((values.shape[1], values.shape[0]), np.int64)
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            labels[column, row] = label_counts[column] if math.isnan(value) else int(value)
    return labels


@kernel
def share_missing(table: Floats, known_only: bool) -> Floats:
    """Spread the counts of missing values over the other cells, in proportion to the margins.

    With `known_only`, the margins leave out instances that lack the other attribute.
    """
    height, width = table.shape[0] - 1, table.shape[1] - 1
    rows, columns, known = np.zeros(height), np.zeros(width), 0.0
    for row in range(height):
        for column in range(width):
            rows[row] += table[row, column]
            columns[column] += table[row, column]
            known += table[row, column]
    if known <= 0:
        return table
    in_rows, in_columns = known, known
    if not known_only:
        for row in range(height):
            rows[row] += table[row, width]
            in_rows += table[row, width]
        for column in range(width):
            columns[column] += table[height, column]
            in_columns += table[height, column]
    shared = np.empty((height, width))
    for row in range(height):
        for column in range(width):
            count = table[row, column]
            above = rows[row] / in_rows * table[height, column]
            beside = columns[column] / in_columns * table[row, width]
            both = count / known * table[height, width]
            shared[row, column] = (
                count + (above + beside + both) if known_only else count + above + beside + both
            )
    return shared


@kernel
def entropies(table: Floats) -> tuple[float, float, float]:
    """In bits: of the rows, of the columns, and of the columns once the row is known."""
    total, of_rows, of_columns, within = 0.0, 0.0, 0.0, 0.0
    for row in range(table.shape[0]):
        margin = 0.0
        for count in table[row]:
            within += _x_log_x(count)
            margin += count
        within -= _x_log_x(margin)
        of_rows -= _x_log_x(margin)
        total += margin
    if total < TINY:
        return 0.0, 0.0, 0.0
    across = 0.0
    for column in range(table.shape[1]):
        margin = 0.0
        for row in range(table.shape[0]):
            margin += table[row, column]
        of_columns -= _x_log_x(margin)
        across += margin
    bits = total * LN2
    return (
        (of_rows + _x_log_x(total)) / bits,
        (of_columns + _x_log_x(across)) / (across * LN2),
        -within / bits,
    )


@kernel
def gain_ratio(table: Floats) -> float:
    """In unscaled sums, unlike `entropies`, since rounding orders attributes whose ratios are equal."""
    total, before, after, own = 0.0, 0.0, 0.0, 0.0
    for column in range(table.shape[1]):
        margin = table[:, column].sum()
        before += _x_log_x(margin)
        total += margin
    for row in range(table.shape[0]):
        for count in table[row]:
            after += _x_log_x(count)
        own += _x_log_x(table[row].sum())
    gain = before - _x_log_x(total) - (after - own)
    own -= _x_log_x(total)
    return gain / own if abs(own) > TINY else 0.0


@kernel
def _x_log_x(count: float) -> float:
    return count * log(count) if count > 0 else 0.0
