"""Trees such as a person might draw, for demonstrations and benchmarks."""

import numpy as np

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.drawn.model import passes
from engine.drawn.tree import Node, Region


def simulated_tree(train: Dataset, splits: int, glances: int, random: np.random.Generator) -> Node:
    """Box off one class after another, each time with the best of a few boxes on random attributes."""
    numeric = [place for place, each in enumerate(train.attributes) if each.is_numeric]
    rows, regions = np.flatnonzero(~np.isnan(train.targets)), []
    while numeric and len(regions) < splits and len(np.unique(train.targets[rows])) > 1:
        boxes = [_box(train, rows, random.choice(numeric, 2), random) for _ in range(glances)]
        regions.append(max(boxes, key=lambda box: _merit(train, rows[passes(box, train, rows)])))
        rows = rows[~passes(regions[-1], train, rows)]
    tree = Node()
    for region in reversed(regions):
        tree = Node(region, Node(), tree)
    return tree


def _box(train: Dataset, rows: Ints, columns: Ints, random: np.random.Generator) -> Region:
    kin = rows[train.targets[rows] == train.targets[random.choice(rows)]]
    values = np.nan_to_num(train.values[np.ix_(kin, columns)])
    trim = random.uniform(0, 0.5, (2, 2)) ** 3 * 4
    (left, right), (bottom, top) = (
        np.quantile(values[:, way], [trim[way, 0], 1 - trim[way, 1]]).tolist() for way in (0, 1)
    )
    x, y = (train.attributes[column].name for column in columns)
    return Region(x, y, ((left, bottom), (right, bottom), (right, top), (left, top)))


def _merit(train: Dataset, inside: Ints) -> int:
    """A box gains for each instance of its class, and loses much more for each stranger."""
    kept = int(np.bincount(train.targets[inside].astype(np.int64), minlength=1).max())
    return kept - 6 * (len(inside) - kept)
