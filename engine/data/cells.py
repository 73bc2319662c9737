"""One value, between its text and the number that a dataset holds."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from engine.data.dataset import Attribute, Dataset
from engine.data.dates import ISO, format_date, parse_date
from engine.data.text import shown
from engine.errors import DataError
from engine.printing import shortest_text

Cell = str | float | None

_BATCH = 20_000


def parse_number(text: str) -> float | None:
    """A finite number in plain or scientific notation, or None."""
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) and text.isascii() and "_" not in text else None


def parse_cell(text: str, attribute: Attribute, indices: dict[str, int]) -> float:
    """`indices` gives each label's place. A string attribute's new text is added to it."""
    if attribute.type == "numeric":
        if (number := parse_number(text)) is not None:
            return number
        expected = "a finite number"
    elif attribute.type == "date":
        try:
            return parse_date(text, attribute.date_format)
        except ValueError:
            expected = f"a date in the form {attribute.date_format or ISO}"
    elif attribute.type == "string" or text in indices:
        return indices.setdefault(text, len(indices))
    else:
        expected = f"one of its labels, {shown(', '.join(attribute.labels))}"
    raise DataError(f"{shown(attribute.name)} has the value {shown(text)}, which is not {expected}")


def cell(value: float, attribute: Attribute) -> Cell:
    """A label, a number, a date's text, or None if missing."""
    if math.isnan(value):
        return None
    if attribute.type == "date":
        return format_date(value, attribute.date_format)
    return value if attribute.type == "numeric" else attribute.labels[int(value)]


def cell_text(value: float, attribute: Attribute) -> str:
    """Empty if missing."""
    content = cell(value, attribute)
    return shortest_text(content) if isinstance(content, float) else content or ""


def cell_rows(data: Dataset, start: int = 0, stop: int | None = None) -> list[list[Cell]]:
    """Some rows as people read them, for a page of a table."""
    return [list(map(cell, row, data.attributes)) for row in data.values[start:stop].tolist()]


def text_rows(data: Dataset, spell: Callable[[str], str], missing: str) -> Iterator[tuple[str, ...]]:
    """Every row for a file, with labels and dates passed through `spell`."""

    def text(value: float, attribute: Attribute) -> str:
        content = cell(value, attribute)
        if content is None:
            return missing
        return spell(content) if isinstance(content, str) else shortest_text(content)

    for start in range(0, len(data), _BATCH):
        columns = []
        for column, attribute in zip(data.values[start : start + _BATCH].T, data.attributes, strict=True):
            distinct, places = np.unique(column, return_inverse=True)
            columns.append(np.array([text(value, attribute) for value in distinct.tolist()], object)[places])
        yield from zip(*columns, strict=True)
