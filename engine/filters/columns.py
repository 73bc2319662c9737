"""What attribute filters share: building a dataset from another's columns."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data import limits
from engine.data.dataset import Attribute, Dataset
from engine.errors import EngineError
from engine.filters.base import Filtered
from engine.kernel import lean


class Recoding(NamedTuple):
    """What takes the place of one attribute."""

    attributes: Sequence[Attribute]
    convert: Callable[[Floats], Floats]
    """From a column to the new columns. What it makes of missing values is ignored: they stay missing."""


def fitted(data: Dataset, apply: Callable[[Dataset], Dataset]) -> Filtered:
    return Filtered(apply(data), apply)


def first_batch_only(filtered: Dataset) -> Filtered:
    """For filters that sample or disturb training data, and let test data pass."""
    return Filtered(filtered, lambda batch: batch)


def checked(attributes: Sequence[Attribute], rows: int) -> tuple[Attribute, ...]:
    """A filter's output attributes, if they can make a dataset."""
    if not attributes:
        raise EngineError("The filter leaves no attributes.")
    limits.check_shape(rows, len(attributes))
    name, count = Counter(attribute.name for attribute in attributes).most_common(1)[0]
    if count > 1:
        raise EngineError(f"The filter would make two attributes named {name!r}.")
    return tuple(attributes)


def selected(data: Dataset, columns: list[int], attributes: Sequence[Attribute] | None = None) -> Filtered:
    """These columns in this order, perhaps renamed. The class follows its column."""
    kept = checked(attributes or [data.attributes[column] for column in columns], len(data))
    target = columns.index(data.class_index) if data.class_index in columns else None
    return fitted(data, lambda batch: batch.with_columns(kept, batch.values.take(columns, axis=1), target))


def recoded(data: Dataset, recodings: Mapping[int, Recoding]) -> Filtered:
    """Replace some attributes, each where it stands."""
    if not recodings:
        return fitted(data, lambda batch: batch)
    groups = [
        recodings[column].attributes if column in recodings else [attribute]
        for column, attribute in enumerate(data.attributes)
    ]
    attributes = checked([attribute for group in groups for attribute in group], len(data))
    sources = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    starts = np.searchsorted(sources, np.arange(len(groups))).tolist()
    target = None if data.class_index is None else starts[data.class_index]

    def apply(batch: Dataset) -> Dataset:
        values = np.empty((len(batch), len(attributes)))
        _copy_columns(batch.values, sources, values)
        for column, (made, convert) in recodings.items():
            block = convert(batch.values[:, column]).reshape(len(batch), len(made))
            _overwrite_known(values, starts[column], np.ascontiguousarray(block, np.float64))
        return batch.with_columns(attributes, values, target)

    return fitted(data, apply)


@lean
def _copy_columns(source: Floats, columns: Ints, into: Floats) -> None:
    for row in range(len(into)):
        for place in range(len(columns)):
            into[row, place] = source[row, np.uint64(columns[place])]


@lean
def _overwrite_known(values: Floats, start: int, block: Floats) -> None:
    for row in range(len(block)):
        for place in range(block.shape[1]):
            cell = np.uint64(start + place)
            old, new = values[row, cell], block[row, place]
            values[row, cell] = old if np.isnan(old) else new


def by_label(table: Floats) -> Callable[[Floats], Floats]:
    """A conversion that gives each label its row of `table`."""
    return lambda column: table.take(np.fmax(column, 0).astype(np.int64), axis=0)


def numeric_columns(data: Dataset, include_class: bool = False) -> Ints:
    numeric = np.array([attribute.is_numeric for attribute in data.attributes])
    if data.class_index is not None and not include_class:
        numeric[data.class_index] = False
    return np.flatnonzero(numeric)


def nominal_attribute(data: Dataset, column: int, filter_name: str) -> Attribute:
    attribute = data.attributes[column]
    if not attribute.is_nominal:
        raise EngineError(
            f"{filter_name} needs a nominal attribute, but {attribute.name!r} is {attribute.type}."
        )
    return attribute
