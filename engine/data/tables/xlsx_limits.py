"""Measures a workbook before it is loaded.

The loader unpacks without limit, makes room for the whole rectangle between the outermost cells, and
copies a shared text into each cell that uses it. So a tiny file could fill the memory.
"""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from engine.data import limits
from engine.errors import DataError

_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d{1,7})")


def check_workbook(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise DataError("this archive is not an xlsx workbook. Unpack it, or save it as xlsx or CSV")
            limits.check_bytes(sum(part.file_size for part in archive.infolist()))
            measure = _Measure()
            for part in sorted(archive.infolist(), key=lambda part: not _is_shared(part)):
                with archive.open(part) as file:
                    xml = file.read(part.file_size)
                if _is_shared(part) or b"sheetData" in xml:
                    measure.read(xml)
    except DataError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
    ):
        raise DataError("the workbook is damaged or protected by a password") from None


def _is_shared(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith("sharedstrings.xml")


class _Measure:
    def __init__(self) -> None:
        self._shared: list[int] = []
        self._copied = 0

    def read(self, xml: bytes) -> None:
        self._row = self._column = self._height = self._width = 0
        self._inside = ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c":
            self._inside = "shared cell" if attributes.get("t") == "s" else ""
            self._place(attributes.get("r"))
        elif name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "si":
            self._inside = "shared text"
            self._shared.append(0)

    def _place(self, reference: str | None) -> None:
        row = self._row
        self._column += 1
        if reference is not None:
            if (match := _REFERENCE.fullmatch(reference)) is None:
                raise ValueError(reference)
            row, self._column = int(match[2]), 0
            for letter in match[1].upper():
                self._column = 26 * self._column + ord(letter) - ord("@")
        if row > self._height or self._column > self._width:
            self._height, self._width = max(row, self._height), max(self._column, self._width)
            limits.check_shape(self._height, self._width)

    def _text(self, text: str) -> None:
        if self._inside == "shared text":
            self._shared[-1] += len(text)
        elif self._inside == "shared cell" and text.strip():
            self._copied += self._shared[int(text)]
            limits.check_bytes(self._copied)

    def _refuse(self, *declaration: object) -> None:
        raise ValueError("a workbook declares no document type")
