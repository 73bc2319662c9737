"""Changing single cells."""

import math
from collections.abc import Sequence
from dataclasses import replace

from engine.data.cells import parse_cell
from engine.data.dataset import Dataset
from engine.errors import DataError, EngineError
from engine.printing import shortest_text
from engine.spec import Edit


def apply_edits(data: Dataset, edits: Sequence[Edit]) -> Dataset:
    """A copy with the edits made in order. "?" means missing too, unless it is one of the labels."""
    if not edits:
        return data
    attributes, values = list(data.attributes), data.values.copy()
    for edit in edits:
        column = data.index_of(edit.attribute)
        for row in edit.rows:
            if not 1 <= row <= len(data):
                raise EngineError(f"There is no row {row} to edit: rows run from 1 to {len(data)}.")
        indices = {label: index for index, label in enumerate(attributes[column].labels)}
        if edit.value is None or (edit.value == "?" and "?" not in indices):
            value = math.nan
        else:
            text = edit.value if isinstance(edit.value, str) else shortest_text(edit.value)
            try:
                value = parse_cell(text, attributes[column], indices)
            except DataError as error:
                raise EngineError(f"After the edit {error.cause}.") from None
        attributes[column] = replace(attributes[column], labels=tuple(indices))
        values[[row - 1 for row in edit.rows], column] = value
    return data.with_columns(tuple(attributes), values, data.class_index)
