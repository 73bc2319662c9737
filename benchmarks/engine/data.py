"""Generated data that no scheme was tuned to: overlapping clusters, of which only some attributes tell."""

from typing import NamedTuple

import numpy as np

from engine.data.dataset import Attribute, Dataset

SEED = 2
"""Change it after tuning, so that the figures come from data that the tuning never met."""
SIZES = {"small": 500, "medium": 2_500, "large": 15_000}


class Shape(NamedTuple):
    numeric: int
    nominal: int
    classes: int
    """None at all means a numeric class."""
    missing: float = 0


SHAPES = {
    "numeric": Shape(16, 0, 3),
    "nominal": Shape(0, 16, 3),
    "wide": Shape(120, 0, 2),
    "missing": Shape(10, 6, 3, 0.1),
    "classes": Shape(16, 0, 12),
    "regression": Shape(12, 4, 0),
}


def generated(shape: Shape, rows: int) -> Dataset:
    rng = np.random.default_rng([SEED, rows, *shape[:3]])
    width = shape.numeric + shape.nominal
    clusters = 2 * (shape.classes or 3)
    cluster = rng.integers(clusters, size=rows)
    telling = rng.permutation(width) < 8
    values = (rng.normal(0, 1.1, (clusters, width)) * telling)[cluster] + rng.normal(size=(rows, width))
    if shape.classes:
        target = Attribute("class", "nominal", tuple(f"c{label}" for label in range(shape.classes)))
        targets = (cluster % shape.classes).astype(np.float64)
    else:
        target = Attribute("class")
        targets = values @ (rng.normal(size=width) * telling) + 3 * (values[:, 0] > 0) + rng.normal(size=rows)
    values[:, shape.numeric :] = np.digitize(values[:, shape.numeric :], [-1, 0, 1])
    values[rng.random(values.shape) < shape.missing] = np.nan
    attributes = [Attribute(f"x{place}") for place in range(shape.numeric)]
    attributes += [Attribute(f"n{place}", "nominal", tuple("abcd")) for place in range(shape.nominal)]
    table = np.column_stack((values, targets)).round(3)
    return Dataset("generated", (*attributes, target), table, np.ones(rows))
