"""OneR: Holte's rule on the single attribute that makes the fewest training errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Attribute, Dataset
from engine.errors import EngineError
from engine.kernel import fused, kernel
from engine.learners.base import Learner, Model
from engine.learners.trees.rows import sort_by_rank, sorting_ranks
from engine.lines import Line
from engine.lines.c45 import EMPTY_COLUMNS_ARE_REFUSED
from engine.printing import java_text
from engine.schemes.base import option

NO_CLASS = -1
RUN, BUCKET, ABSENT = range(3)
Codes = NDArray[np.uint32]


@dataclass(frozen=True, kw_only=True)
class OneR(Learner):
    """One rule, on the attribute that predicts the class best by itself."""

    weka_name = "weka.classifiers.rules.OneR"
    uses_weights = False

    min_bucket: int = option("-B", 6, "The fewest instances of its own class in a numeric interval.", least=0)

    def learn(self, data: Dataset, line: Line) -> Model:
        data = data.labelled()
        if EMPTY_COLUMNS_ARE_REFUSED.on(line):
            _refuse_empty_columns(data)
        column, correct, verdicts, breaks = _best_rule(
            data.values, sorting_ranks(data), data.label_counts, data.class_column, self.min_bucket
        )
        if column < 0:
            raise EngineError("OneR needs an attribute, besides the class, that has some values.")
        classes = data.class_attribute.labels
        return OneRule(column, data.attributes[column], classes, verdicts, breaks, correct, len(data))


def _refuse_empty_columns(data: Dataset) -> None:
    for column in np.flatnonzero(np.isnan(data.values[:1])).tolist():
        attribute = data.attributes[column]
        if attribute.is_numeric and np.isnan(data.values[:, column]).all():
            raise EngineError(f"OneR can't use {attribute.name!r}: all its training values are missing.")


@dataclass(frozen=True)
class OneRule(Model):
    column: int
    attribute: Attribute
    classes: tuple[str, ...]
    verdicts: Ints
    """The class for each label or interval, and last for a missing value."""
    breaks: Floats
    correct: int
    instances: int

    def predict(self, data: Dataset) -> Floats:
        return _apply(
            data.values, self.column, self.attribute.is_nominal, self.verdicts, self.breaks, len(self.classes)
        )

    def describe(self) -> str:
        lines = "".join(f"\t{condition}\t-> {verdict}\n" for condition, verdict in self._branches())
        return f"{self.attribute.name}:\n{lines}({self.correct}/{self.instances} instances correct)\n"

    def facts(self) -> Json:
        return {"root": self.attribute.name, "rules": len(self._branches())}

    def _branches(self) -> list[tuple[str, str]]:
        breaks = [java_text(each) for each in self.breaks.tolist()]
        intervals = [*(f"< {each}" for each in breaks), f">= {breaks[-1]}"] if breaks else ["not ?"]
        conditions = [*(self.attribute.labels or intervals), "?"]
        pairs = zip(conditions, self.verdicts.tolist(), strict=True)
        return [(condition, self.classes[verdict]) for condition, verdict in pairs if verdict != NO_CLASS]


@kernel
def _best_rule(
    values: Floats, ranks: Ints, label_counts: Ints, class_column: int, min_bucket: int
) -> tuple[int, int, Ints, Floats]:
    count, classes = len(values), label_counts[class_column]
    class_of, order = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for row in range(count):
        class_of[row] = values[row, class_column]
    best = (-1, -1, np.empty(0, np.int64), np.empty(0))
    for column in range(values.shape[1]):
        if column == class_column:
            continue
        if label_counts[column]:
            correct, verdicts = _label_rule(values[:, column], class_of, label_counts[column], classes)
            breaks = np.empty(0)
        else:
            sort_by_rank(ranks[column], order)
            correct, verdicts, breaks = _interval_rule(
                values[:, column], class_of, order, classes, min_bucket
            )
        if correct > best[1]:
            best = (column, correct, verdicts, breaks)
    return best


@kernel
def _label_rule(column: Floats, class_of: Codes, labels: int, classes: int) -> tuple[int, Ints]:
    counts = np.zeros((labels + 1, classes), np.int64)
    for row in range(len(column)):
        counts[labels if np.isnan(column[row]) else int(column[row]), class_of[row]] += 1
    correct, verdicts = 0, np.empty(labels + 1, np.int64)
    for label in range(labels + 1):
        verdicts[label] = _commonest(counts, label)
        correct += counts[label, verdicts[label]]
    if counts[labels, verdicts[labels]] == 0:
        verdicts[labels] = NO_CLASS
    return correct, verdicts


@kernel
def _interval_rule(
    column: Floats, class_of: Codes, order: Codes, classes: int, min_bucket: int
) -> tuple[int, Ints, Floats]:
    """Each run of equal values joins the bucket before it, until that is full and the run disagrees with it.

    Then neighbouring buckets of one class are joined. A column with no values scores -1.
    """
    counts, known = np.zeros((3, classes), np.int64), len(order)
    while known and np.isnan(column[order[known - 1]]):
        known -= 1
        counts[ABSENT, class_of[order[known]]] += 1
    verdicts, breaks = np.empty(known + 1, np.int64), np.empty(known)
    if known == 0:
        return -1, verdicts, breaks
    correct, intervals, leader, start = 0, 0, 0, 0
    while start <= known:
        stop, rival = start, 0
        while stop < known and column[order[stop]] == column[order[start]]:
            rival = _add(counts, RUN, class_of[order[stop]], rival)
            stop += 1
        if start == known or (start and rival != leader and counts[BUCKET, leader] >= min_bucket):
            correct += counts[BUCKET, leader]
            if intervals == 0 or verdicts[intervals - 1] != leader:
                intervals += 1
            verdicts[intervals - 1] = leader
            if start == known:
                break
            breaks[intervals - 1] = (column[order[start - 1]] + column[order[start]]) / 2
            for label in range(classes):
                counts[BUCKET, label] = 0
        for at in range(start, stop):
            leader = _add(counts, BUCKET, class_of[order[at]], leader)
            counts[RUN, class_of[order[at]]] = 0
        start = stop
    absent = _commonest(counts, ABSENT)
    verdicts[intervals] = absent if known < len(order) else NO_CLASS
    return correct + counts[ABSENT, absent], verdicts[: intervals + 1], breaks[: intervals - 1]


@fused
def _add(counts: Ints, group: int, label: int, leader: int) -> int:
    """Count one more of a class, and return the group's commonest: the first, if several tie."""
    counts[group, label] += 1
    ahead = counts[group, label] + (label < leader) > counts[group, leader]
    return int(np.int64(label) if ahead else leader)


@fused
def _commonest(counts: Ints, group: int) -> int:
    best = 0
    for label in range(counts.shape[1]):
        if counts[group, label] > counts[group, best]:
            best = label
    return best


@kernel
def _apply(
    values: Floats, column: int, nominal: bool, verdicts: Ints, breaks: Floats, classes: int
) -> Floats:
    """A missing value that training never met gets the first class."""
    result = np.zeros((len(values), classes))
    for row in range(len(values)):
        value = values[row, column]
        if np.isnan(value):
            branch = len(verdicts) - 1
        else:
            branch = int(value) if nominal else np.searchsorted(breaks, value, side="right")
        result[row, max(verdicts[branch], 0)] = 1.0
    return result
