"""A dataset as CSV that is safe to open in a spreadsheet."""

import re

from engine.data.cells import parse_number, text_rows
from engine.data.dataset import Dataset

_FORMULA = re.compile(r"['\s]*[-=+@]")


def to_csv(data: Dataset) -> str:
    """Missing values are "?", as Weka writes them. CSV has no place for weights or unused labels."""
    header = [_quoted(attribute.name) for attribute in data.attributes]
    return "".join(
        ",".join(row) + "\r\n" for rows in ([header], text_rows(data, _quoted, "?")) for row in rows
    )


def guarded(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and parse_number(text) is None else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def _quoted(text: str) -> str:
    return '"' + guarded(text).replace('"', '""') + '"'
