"""The settings and working space that C4.5's kernels pass around."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.ordering import Borrowed
from engine.kernel import fused, inner
from engine.learners.trees.entropy import LANES, x_log_x_table
from engine.learners.trees.partition import deal_rows, deal_sorted
from engine.learners.trees.rows import Rows, root_rows


class Settings(NamedTuple):
    class_column: int
    least: float
    """The weight that two branches of a split must each have."""
    binary: bool
    charges_thresholds: bool
    """Whether a numeric attribute's gain pays for the choice of its threshold."""
    observed_thresholds: bool
    """Whether a threshold moves down to a value that occurs in the training data."""
    threshold_test: int
    prunes: bool
    confidence: float
    deviate: float
    """The normal deviate that goes with `confidence`."""


class Work(NamedTuple):
    """Only the classes present in the open node count there. They are renumbered, as its "kinds"."""

    label_counts: Ints
    logs: Floats
    class_of: NDArray[np.uint32]
    kind_of: NDArray[np.uint32]
    kind_of_class: Ints
    by_kind: Floats
    """Rows of a weight for each kind, named by the constants below."""
    whole_by_kind: NDArray[np.uint32]
    masses: Floats
    """Weights whose x·ln x is wanted, end to end: the bags of a node, or the parts of a sorted span."""
    terms: Floats
    """The x·ln x of each of `masses`."""
    gains: Floats
    """The gain of a cut after each place in a span."""
    bags_of: NDArray[np.uint32]
    """For each row, the bag that each nominal attribute puts it in."""
    purities: Floats
    """For each bag, the sum of x·ln x over the kinds."""
    offers: Floats
    """The gain, gain ratio and pivot of each attribute's best split. The gain is -1 if it has none."""
    sizes: Ints
    starts: Ints
    stops: Ints
    branch_weights: Floats
    branch_counts: Floats
    """For each branch of the node last routed, the weight of each class."""


IN_NODE, KNOWN, LEFT, RIGHT = range(4)
GAIN, RATIO, PIVOT = range(3)


Table = tuple[Floats, Borrowed, Floats, Ints, Floats]


def table_of(data: Dataset) -> Table:
    """A dataset in the form that a kernel can be given."""
    return data.values, data.borrowed_orders, data.weights, data.label_counts, x_log_x_table(len(data))


@inner
def prepare(table: Table, class_column: int) -> tuple[Rows, Work, int, int]:
    """Also returns the span of the rows that have a class.

    The others stay in the lists, below it: Weka lets them supply thresholds.
    """
    values, borrowed, weights, label_counts, logs = table
    rows = root_rows(values, borrowed, weights, label_counts)
    targets, classes = rows.columns[class_column], label_counts[class_column]
    widest = 2
    for labels in label_counts:
        widest = max(widest, labels)
    class_of, unlabelled = np.empty(len(targets), np.uint32), 0
    for row in range(len(targets)):
        rows.branch_of[row] = np.isnan(targets[row])
        unlabelled += rows.branch_of[row]
        class_of[row] = 0 if rows.branch_of[row] else targets[row]
    bags_of, bags = _bags_of(values, label_counts, class_column)
    count = len(targets)
    room = max(4 * count + classes, (classes + 1) * bags) + 2 * LANES
    work = Work(
        label_counts,
        logs,
        class_of,
        np.empty(count, np.uint32),
        np.empty(classes, np.int64),
        np.empty((3, classes)),
        np.empty((4, classes), np.uint32),
        np.zeros(room),
        np.empty(room),
        np.empty(count),
        bags_of,
        np.empty(bags),
        np.empty((len(label_counts), 3)),
        np.empty(widest, np.int64),
        np.empty(widest, np.int64),
        np.empty(widest, np.int64),
        np.empty(widest),
        np.empty((widest, classes)),
    )
    if not unlabelled:
        return rows, work, 0, count
    return rows, work, count, keep_first_branch(rows, work, 0, count, count - unlabelled)


@inner
def _bags_of(values: Floats, label_counts: Ints, class_column: int) -> tuple[NDArray[np.uint32], int]:
    """Also returns the number of bags."""
    columns, firsts = np.empty(len(label_counts), np.uint32), np.empty(len(label_counts), np.uint32)
    absents, nominal, bags = np.empty(len(label_counts)), 0, 0
    for attribute, labels in enumerate(label_counts):
        if labels and attribute != class_column:
            columns[nominal], firsts[nominal], absents[nominal] = attribute, bags, labels
            nominal, bags = nominal + 1, bags + labels + 1
    bags_of = np.empty((len(values), nominal), np.uint32)
    for row in range(len(values)):
        for place in range(nominal):
            value = values[row, columns[place]]
            bags_of[row, place] = firsts[place] + np.int32(
                value if value < absents[place] else absents[place]
            )
    return bags_of, bags


@fused
def keep_first_branch(rows: Rows, work: Work, start: int, stop: int, size: int) -> int:
    """Put the `size` rows of a span that go down branch 0 just above the training set. Returns their stop."""
    base = len(work.class_of)
    work.starts[0], work.starts[1] = base, base + size
    shares = work.branch_weights[:2]
    shares[0] = shares[1] = 1.0
    deal_rows(rows, start, stop, shares, work.starts, work.stops)
    work.stops[1] = work.starts[1]
    deal_sorted(rows, start, stop, shares, work.starts, work.stops)
    return base + size
