"""One sheet of an Excel workbook as a dataset."""

import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.data.reading import Choices, Reading
from engine.data.tables.read import read_table
from engine.data.tables.rows import Row, table_of
from engine.data.tables.xlsx_limits import check_workbook
from engine.data.text import shown
from engine.errors import DataError
from engine.printing import shortest_text


def read_xlsx(relation: str, content: bytes, choices: Choices) -> Reading:
    check_workbook(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        )
        sheet = _chosen(book, names, choices.sheet)
        cells: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    except CalamineError as error:
        raise DataError(f"the workbook can't be read: {error}") from None
    top = sheet.start[0] if sheet.start else 0
    rows = (Row(line, list(map(_text, row))) for line, row in enumerate(cells, top + 1))
    reading = read_table(relation, table_of(rows), choices, None)
    return replace(reading, notes=(f"The sheet {shown(sheet.name)} is read.", *reading.notes), sheets=names)


def _chosen(book: CalamineWorkbook, names: tuple[str, ...], wanted: str | None) -> CalamineSheet:
    """Unless one is asked for, the first sheet with a table on it, and not just a note."""
    if not names or (wanted is not None and wanted not in names):
        raise DataError(f"there is no sheet {shown(wanted or '')}. The sheets are: {shown(', '.join(names))}")
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is not None:
        return load(wanted)
    tables = (sheet for sheet in map(load, names) if min(sheet.height, sheet.width) > 1)
    return next(tables, None) or load(names[0])


def _text(value: object) -> str:
    """As the cell would be saved in a CSV file, with every digit."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return shortest_text(value)
    if isinstance(value, CellError):
        return value.value
    return value.isoformat() if isinstance(value, datetime) else str(value).replace("\0", "").strip()
