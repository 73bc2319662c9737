"""A CSV or TSV file as a dataset."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.data import limits, quick
from engine.data.reading import Choices, Reading
from engine.data.tables.columns import MISSING, TextColumn
from engine.data.tables.numbers import COMMA
from engine.data.tables.read import TOTALS, read_table, title_notes
from engine.data.tables.rows import SEPARATORS, Dialect, Table, csv_rows, dialect_of, table_of

_FILLED_LINE = re.compile(r"^[ \t;,|]*+.+", re.MULTILINE)
_SAMPLE = 60


def read_csv(relation: str, text: str, choices: Choices) -> Reading:
    dialect = dialect_of(text)
    if header := next(table_of(csv_rows(text, dialect)).rows, None):
        limits.check_rows(text, _line_start(text, header.line + 1), _FILLED_LINE, len(header.cells))
    reading = read_plain_csv(relation, text, dialect, choices) if len(text) >= quick.LEAST_SIZE else None
    reading = reading or read_table(
        relation, table_of(csv_rows(text, dialect)), choices, _usual_style(dialect)
    )
    if dialect.separator == ",":
        return reading
    return replace(
        reading, notes=(f"Cells are separated by {SEPARATORS[dialect.separator]}.", *reading.notes)
    )


def read_plain_csv(relation: str, text: str, dialect: Dialect, choices: Choices) -> Reading | None:
    """The reference reader takes the first rows, and pandas all of them. None if anything is irregular."""
    titles, rows = table_of(csv_rows(text, dialect))
    head = list(islice(rows, _SAMPLE))
    sample = read_table(relation, Table(titles, iter(head)), choices, _usual_style(dialect))
    attributes = list(sample.data.attributes)
    if sample.doubts or len(head) < 2 or len(attributes) != len(head[0].cells) or dialect.quote != '"':
        return None
    numeric = [
        each.is_numeric and choices.types.get(each.name, "numeric") == "numeric" for each in attributes
    ]
    commas = any(
        "," in cell for row in head[1:] for cell, kept in zip(row.cells, numeric, strict=False) if kept
    )
    if commas and dialect.separator != ";":
        return None
    layout = quick.Layout(numeric, dialect.separator, '"', "," if commas else ".", MISSING)
    grid = quick.read_grid(text, _line_start(text, head[choices.header is not False].line), layout)
    if grid is None:
        return None
    notes = title_notes(titles)
    for at, texts in grid.texts.items():
        name = attributes[at].name
        column = TextColumn(name, [each.strip() for each in texts], grid.values[:, at].astype(np.int64))
        choice = choices.types.get(name)
        labels = choice in ("nominal", "string") if choice else not column.is_mostly_numeric
        if not labels or name in column.texts or any(each.lower() in TOTALS for each in column.texts):
            return None
        attributes[at], grid.values[:, at], note, _ = column.typed(choice, None)
        notes += [note] if note else []
    if np.isnan(grid.values[np.isnan(grid.values[:, 0])]).all(axis=1).any():
        return None  # perhaps an empty row, which is no instance
    data = replace(
        sample.data, attributes=tuple(attributes), values=grid.values, weights=np.ones(len(grid.values))
    )
    return Reading(data, tuple(notes))


def _usual_style(dialect: Dialect) -> str | None:
    """Spreadsheets turn to semicolons where the comma is the decimal mark."""
    return COMMA if dialect.separator == ";" else None


def _line_start(text: str, line: int) -> int:
    start = 0
    for _ in range(line - 1):
        start = text.find("\n", start) + 1 or len(text)
    return start
