"""Any supported file as a dataset. Its content says what kind it is."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from pathlib import Path, PurePath

from engine.data import limits
from engine.data.arff.read import read_arff
from engine.data.cells import cell_text
from engine.data.dataset import Dataset
from engine.data.reading import Choices, Reading
from engine.data.tables.columns import TextColumn
from engine.data.tables.delimited import read_csv
from engine.data.tables.numbers import POINT
from engine.data.text import decode, shown
from engine.errors import DataError

_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_NO_CHOICES = Choices()


def read_dataset(path: Path | str, choices: Choices = _NO_CHOICES) -> Dataset:
    """With no class set. A file that leaves a doubt is refused."""
    return examine_file(path, choices).settled()


def read_bytes(name: str, content: bytes, choices: Choices = _NO_CHOICES) -> Dataset:
    return examine(name, content, choices).settled()


def examine_file(path: Path | str, choices: Choices = _NO_CHOICES) -> Reading:
    path = Path(path)
    try:
        limits.check_bytes(size := path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(size or limits.MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise DataError(f"the file can't be opened: {error.strerror}") from None
    return examine(path.name, content, choices)


def examine(name: str, content: bytes, choices: Choices = _NO_CHOICES) -> Reading:
    """The dataset with notes on how it was understood, and any doubts for an admin to settle."""
    limits.check_bytes(len(content))
    file = PurePath(re.sub(r"(?i)\.gz$", "", name))
    reading = _by_kind(file, _unzipped(content) if content.startswith(b"\x1f\x8b") else content, choices)
    for unknown in choices.types.keys() - {attribute.name for attribute in reading.data.attributes}:
        raise DataError(f"a type is given for {shown(unknown)}, but no attribute has that name")
    return reading


def _by_kind(file: PurePath, content: bytes, choices: Choices) -> Reading:
    if content.startswith(b"PK\x03\x04"):
        from engine.data.tables.xlsx import read_xlsx  # most runs never need the library behind it

        return read_xlsx(file.stem, content, choices)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError("this is an old or password-protected Excel file. Save it as xlsx or CSV")
    text = decode(content)
    limits.check_lines(text)
    if file.suffix.lower() == ".arff" or _ARFF.match(text):
        return _retyped(read_arff(text), choices)
    return read_csv(file.stem, text, choices)


def _unzipped(content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            unpacked = file.read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise DataError("the gzip file is damaged or cut short") from None
    limits.check_bytes(len(unpacked))
    return unpacked


def _retyped(data: Dataset, choices: Choices) -> Reading:
    """ARFF declares its types, but an admin may overrule them."""
    changed = {
        at: choices.types[each.name]
        for at, each in enumerate(data.attributes)
        if choices.types.get(each.name, each.type) != each.type
    }
    if not changed:
        return Reading(data)
    attributes, values, columns = list(data.attributes), data.values.copy(), []
    for at, choice in changed.items():
        texts = (cell_text(value, data.attributes[at]) for value in values[:, at].tolist())
        columns.append(TextColumn.of(attributes[at].name, texts).typed(choice, POINT))
        attributes[at], values[:, at] = columns[-1][:2]
    notes = tuple(column.note for column in columns if column.note)
    return Reading(replace(data, attributes=tuple(attributes), values=values), notes)
