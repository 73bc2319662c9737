"""The settings and working space that C4.5's kernels pass around."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.learners.trees.entropy import x_log_x_table
from engine.learners.trees.partition import partition
from engine.learners.trees.rows import Rows, root_rows, rows_with_room, sorting_ranks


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
    whole_weight_of: NDArray[np.uint32]
    kind_of_class: Ints
    by_kind: Floats
    """Rows of a weight for each kind, named by the constants below."""
    whole_by_kind: NDArray[np.uint64]
    terms: Floats
    """Rows of a number for each place in a span."""
    bags_of: NDArray[np.uint32]
    """For each row, the bag that each nominal attribute puts it in."""
    bags: Floats
    """For each kind, its weight in each bag."""
    by_bag: Floats
    offers: Floats
    """The gain, gain ratio and pivot of each attribute's best split. The gain is -1 if it has none."""
    sizes: Ints
    starts: Ints
    stops: Ints
    branch_weights: Floats


IN_NODE, KNOWN, LEFT = range(3)
GAIN, RATIO, PIVOT = range(3)


Table = tuple[Floats, Ints, Floats, Ints, Floats]


def table_of(data: Dataset) -> Table:
    """A dataset in the form that a kernel can be given."""
    return data.values, sorting_ranks(data), data.weights, data.label_counts, x_log_x_table(len(data))


@kernel
def prepare(table: Table, class_column: int) -> tuple[Rows, Work, int, int]:
    """Also returns the span of the rows that have a class.

    The others stay in the lists, below it: Weka lets them supply thresholds.
    """
    values, ranks, weights, label_counts, logs = table
    rows = root_rows(values, ranks, weights, label_counts, class_column)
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
    work = Work(
        label_counts,
        logs,
        class_of,
        np.empty(len(targets), np.uint32),
        np.empty(len(targets), np.uint32),
        np.empty(classes, np.int64),
        np.empty((3, classes)),
        np.empty((3, classes), np.uint64),
        np.empty((4, len(targets))),
        bags_of,
        np.empty((classes, bags)),
        np.empty((3, bags)),
        np.empty((len(label_counts), 3)),
        np.empty(widest, np.int64),
        np.empty(widest, np.int64),
        np.empty(widest, np.int64),
        np.empty(widest),
    )
    count = len(targets)
    if not unlabelled:
        return rows, work, 0, count
    rows = rows_with_room(rows, 2 * count)
    return rows, work, count, keep_first_branch(rows, work, 0, count, count - unlabelled)


@kernel
def _bags_of(values: Floats, label_counts: Ints, class_column: int) -> tuple[NDArray[np.uint32], int]:
    nominal = -1
    for labels in label_counts:
        nominal += labels > 0
    bags_of, place, bags = np.empty((len(values), max(nominal, 0)), np.uint32), 0, 0
    for attribute, labels in enumerate(label_counts):
        if labels and attribute != class_column:
            for row in range(len(values)):
                bags_of[row, place] = bags + int(
                    values[row, attribute] if values[row, attribute] < labels else labels
                )
            place, bags = place + 1, bags + labels + 1
    return bags_of, bags


@kernel
def keep_first_branch(rows: Rows, work: Work, start: int, stop: int, size: int) -> int:
    """Put the `size` rows of a span that go down branch 0 just above the training set. Returns their stop."""
    base = len(work.class_of)
    work.starts[0], work.starts[1] = base, base + size
    partition(rows, start, stop, np.ones(2), work.starts, work.stops)
    return base + size
