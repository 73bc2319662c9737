"""Reading a class list as a registry or a spreadsheet saves it."""

import io
import re
from collections import Counter
from email.utils import parseaddr
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from python_calamine import CalamineError, CalamineWorkbook

from courseapp.errors import Refusal
from engine.data.tables.rows import Row, Table, csv_table, table_of
from engine.data.tables.xlsx_limits import check_workbook
from engine.data.text import decode
from engine.printing import shortest_text

MOST_STUDENTS = 60_000
HEADINGS = {
    "given": r"(first|given|fore)names?",
    "family": r"(last|family|sur)name",
    "name": r"(full|student|display)?name|student",
    "number": r"(student|matric(ulation)?|reg(istration)?|candidate|sis(user)?)?(id|idnumber|number|no)",
}


class Entry(NamedTuple):
    line: int
    email: str
    name: str
    number: str
    problem: str


def read_roster(content: bytes) -> list[Entry]:
    """The addresses are found by their @ signs, so their column may have any heading or none."""
    table = _workbook(content) if content.startswith(b"PK\x03\x04") else csv_table(decode(content))
    rows = [
        (row.line, [" ".join(cell.replace("\0", "").split()) for cell in row.cells])
        for row in (*table.titles, *table.rows)
    ]
    columns = Counter(at for _, cells in rows for at, cell in enumerate(cells) if "@" in cell)
    if not columns:
        raise Refusal("No column of this file holds email addresses.")
    if len(rows) > MOST_STUDENTS:
        raise Refusal(f"A roster may have at most {MOST_STUDENTS:,} rows.")
    (column, count), *others = columns.most_common(2)
    if others and others[0][1] > count / 2:
        first, second = sorted((column + 1, others[0][0] + 1))
        raise Refusal(f"Columns {first} and {second} both hold email addresses. Delete the one not to use.")
    heading = next(
        (at for at, (_, cells) in enumerate(rows) if _is_heading(cells[column : column + 1])), None
    )
    if heading is not None and any("@" in "".join(cells) for _, cells in rows[:heading]):
        heading = None
    places = {} if heading is None else _places(rows[heading][1])
    body = rows if heading is None else rows[heading + 1 :]
    return [_entry(line, dict(enumerate(cells)), column, places) for line, cells in body]


def _workbook(content: bytes) -> Table:
    """The first sheet that holds an address."""
    check_workbook(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            lines = enumerate(sheet.to_python(), (sheet.start or (0,))[0] + 1)
            rows = [Row(line, list(map(_text, cells))) for line, cells in lines]
            if any("@" in cell for row in rows for cell in row.cells):
                return table_of(rows)
    except CalamineError as error:
        raise Refusal(f"This workbook can't be read: {error}") from error
    return table_of([])


def _text(cell: object) -> str:
    return shortest_text(cell) if isinstance(cell, float) else str(cell).strip()


def _is_heading(cell: list[str]) -> bool:
    return any("@" not in text and re.search("mail|address|courriel|correo", text.lower()) for text in cell)


def _places(headings: list[str]) -> dict[str, int]:
    plain = [re.sub("[^a-z]", "", each.lower()) for each in headings]
    return {
        field: at
        for field, pattern in HEADINGS.items()
        for at, heading in reversed(list(enumerate(plain)))
        if re.fullmatch(pattern, heading)
    }


def _entry(line: int, cells: dict[int, str], column: int, places: dict[str, int]) -> Entry:
    given, family, name, number = (cells.get(places.get(field, -1), "") for field in HEADINGS)
    typed = cells.get(column, "")
    shown_name, email = parseaddr(typed) if "<" in typed else ("", typed)
    email, problem = email.lower().removeprefix("mailto:"), ""
    try:
        validate_email(email if len(email) <= 254 else "")
    except ValidationError:
        problem = "not an email address" if email else "no email address"
    name = f"{given} {family}".strip() if given else name or family or shown_name
    return Entry(line, email[:254], name[:150], _student_number(number, line)[:64], problem)


def _student_number(text: str, line: int) -> str:
    """Without what a spreadsheet adds when it takes one for a quantity."""
    if re.fullmatch(r"\d[.,]\d+E\+\d\d", text, re.IGNORECASE):
        raise Refusal(
            f"The student number on line {line} was saved as {text}, which may have lost digits. "
            "Upload the workbook itself, or format that column as text."
        )
    is_grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", text)
    return text.replace(",", "") if is_grouped else re.sub(r"^(\d+)\.0$", r"\1", text)
