"""Label a hand-built tree's leaves from training data, and classify with it.

The builder's `splits.js` does the same arithmetic in the same order, so both agree on every point.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.drawn.tree import Labels, Node, Region, Split, Threshold


def classify(root: Node, train: Dataset, data: Dataset) -> Ints:
    """The class for each of `data`'s instances: the commonest in training at its leaf.

    A tie goes to the first class, and a leaf that no training instance reaches takes its parent's class.
    """
    train = train.labelled()
    predicted = np.empty(len(data), np.int64)
    for label, rows in _leaves(root, train, np.arange(len(train)), data, np.arange(len(data)), 0):
        predicted[rows] = label
    return predicted


def _leaves(
    node: Node, train: Dataset, taught: Ints, data: Dataset, asked: Ints, label: int
) -> Iterator[tuple[int, Ints]]:
    if len(taught):
        label = int(np.bincount(train.targets[taught].astype(np.int64)).argmax())
    if node.split is None or node.yes is None or node.no is None:
        yield label, asked
        return
    taught_in, asked_in = passes(node.split, train, taught), passes(node.split, data, asked)
    yield from _leaves(node.yes, train, taught[taught_in], data, asked[asked_in], label)
    yield from _leaves(node.no, train, taught[~taught_in], data, asked[~asked_in], label)


def passes(split: Split, data: Dataset, rows: Ints) -> Bools:
    def column(name: str) -> Floats:
        return data.values[rows, data.index_of(name)]

    match split:
        case Threshold(name, value):
            return (column(name) <= value) & np.isfinite(column(name))
        case Labels(name, labels):
            chosen, known = set(labels), data.attributes[data.index_of(name)].labels
            return np.isin(column(name), [code for code, label in enumerate(known) if label in chosen])
        case Region(x, y, points):
            return _within(points, column(x), column(y))


@np.errstate(all="ignore")
def _within(points: tuple[tuple[float, float], ...], x: Floats, y: Floats) -> Bools:
    """Inside by the even-odd rule, or on an edge."""
    inside, on_edge = np.zeros(len(x), bool), np.zeros(len(x), bool)
    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1], strict=True):
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        on_edge |= (side == 0) & _between(x, (ax, bx)) & _between(y, (ay, by))
        inside ^= ((ay > y) != (by > y)) & ((side > 0) == (by > ay))
    xs, ys = zip(*points, strict=True)
    return (inside | on_edge) & _between(x, xs) & _between(y, ys)


def _between(values: Floats, ends: Sequence[float]) -> Bools:
    return (values >= min(ends)) & (values <= max(ends))
