"""Things about a dataset that would make an experiment mislead, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Attribute, Dataset
from engine.data.matching import comparable, row_groups, shared_groups
from engine.data.text import spelt_alike
from engine.data.wording import counted, listed

_ENOUGH_ROWS = 10
"""With fewer, any pattern may be chance."""
_HEAVY_SHARE = 0.9


@dataclass(frozen=True)
class Finding:
    kind: str
    """leak, identifier, constant, absent, spelling, duplicates, imbalance or overlap."""
    message: str
    """It may name a label, so it is not for students if the dataset is sealed."""
    attributes: tuple[str, ...] = ()


_ADVICE = {
    "leak": "The class can be read straight from {}. If that wouldn't be known for a new instance, "
    "remove it: it makes any classifier look perfect.",
    "identifier": "Every instance has its own value of {}, like a serial number. A learner can memorise "
    "it, but it says nothing about new instances.",
    "constant": "There is nothing to learn from {}: the value never changes.",
    "absent": 'Wherever {} has a value it is the same one, so "missing" may really mean "no". '
    "Most learners skip missing values, and would learn nothing from it.",
}


def check_health(data: Dataset) -> list[Finding]:
    """The checks that involve the class are made only if one is set."""
    kinds = [_kind(data, column) for column in range(len(data.attributes))] if len(data) > 1 else []
    findings = []
    for kind, advice in _ADVICE.items():
        if names := tuple(
            data.attributes[column].name for column, found in enumerate(kinds) if found == kind
        ):
            findings.append(Finding(kind, advice.format(listed(names)), names))
    return [*findings, *_spellings(data), *_duplicates(data), *_imbalance(data)]


def check_overlap(training: Dataset, test: Dataset) -> list[Finding]:
    names, ours, theirs = comparable(training, test)
    trained, tested = shared_groups(ours, theirs)
    if len(names) < len(training.attributes) or not (shared := int(np.isin(tested, trained).sum())):
        return []
    message = f"The training set also holds {shared:,} of the {counted(len(test), 'test instance')}"
    return [Finding("overlap", f"{message}, so the test will flatter a learner that memorises.")]


def _kind(data: Dataset, column: int) -> str | None:
    attribute, values = data.attributes[column], data.values[:, column]
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) <= 1:
        gaps = len(distinct) == 1 and attribute.is_nominal and np.isnan(values).mean() >= 0.1
        return "absent" if gaps else "constant"
    if column == data.class_index or len(data) < _ENOUGH_ROWS:
        return None
    if data.class_index is not None and _gives_class(attribute, values, data):
        return "leak"
    counts_up = attribute.type == "numeric" and (distinct % 1 == 0).all() and np.ptp(distinct) < 2 * len(data)
    in_order = attribute.type == "numeric" and (distinct % 1 == 0).all() and (np.diff(values) > 0).all()
    unrepeated = len(distinct) == len(data) and (counts_up or in_order or not attribute.is_numeric)
    return "identifier" if unrepeated else None


def _gives_class(attribute: Attribute, values: Floats, data: Dataset) -> bool:
    known = ~np.isnan(values) & ~np.isnan(data.targets)
    if 2 * known.sum() < len(data):
        return False
    order = np.lexsort((data.targets[known], values[known]))
    values, targets = values[known][order], data.targets[known][order]
    new_value, new_class = np.diff(values) != 0, np.diff(targets) != 0
    if not new_class.any() or (new_class & ~new_value).any():
        return False
    if 2 * (new_value.sum() + 1) <= len(values):
        return True  # values repeat, and each always has the same class
    if not attribute.is_numeric:
        return False
    if data.class_attribute.is_numeric:
        return bool((np.diff(targets) >= 0).all() or (np.diff(targets) <= 0).all())
    # Each class has its own stretch of the values. A row number does that too, in a file sorted by class.
    return bool(new_class.sum() + 1 == len(np.unique(targets)) and (np.diff(order) < 0).any())


def _spellings(data: Dataset) -> Iterator[Finding]:
    twins = {
        each.name: pair for each in data.attributes if each.is_nominal and (pair := spelt_alike(each.labels))
    }
    if twins:
        yield Finding(
            "spelling",
            f"Some labels of {listed(list(twins))} look like two spellings of one, such as "
            f"{listed(next(iter(twins.values())))}. Learners take them to be unrelated.",
            tuple(twins),
        )


def _duplicates(data: Dataset) -> Iterator[Finding]:
    if repeats := len(data) - len(np.unique(row_groups(data.values))):
        verb = "repeats" if repeats == 1 else "repeat"
        yield Finding(
            "duplicates",
            f"Of {counted(len(data), 'row')}, {repeats:,} {verb} an earlier one exactly. "
            "Cross-validation may then test on a row that it also trained on.",
        )


def _imbalance(data: Dataset) -> Iterator[Finding]:
    if data.class_index is None or not data.class_attribute.is_nominal:
        return
    labelled = data.labelled()
    weights = np.bincount(labelled.targets.astype(np.int64), labelled.weights)
    if np.count_nonzero(weights) > 1 and (share := weights.max() / weights.sum()) >= _HEAVY_SHARE:
        label = data.class_attribute.labels[weights.argmax()]
        yield Finding(
            "imbalance",
            f"Always answering {listed([label])} is right {share:.1%} of the time, so the percentage correct "
            "says little. Compare with ZeroR, and look at the confusion matrix.",
            (data.class_attribute.name,),
        )
