"""How a file was understood, and what an admin can decide about it. All plain data, for a preview page."""

from dataclasses import dataclass

from msgspec import Struct

from engine.data.dataset import Dataset
from engine.errors import DataError

TYPES = {
    "numeric": "Numbers; any other text is missing",
    "decimal-point": "Numbers with a decimal point: 1,234.5",
    "decimal-comma": "Numbers with a decimal comma: 1.234,5",
    "nominal": "Labels",
    "string": "Free text",
    "date": "Dates such as 2021-03-14",
}
"""What a column can be read as. `date` may be followed by a pattern: `date dd/MM/yyyy`."""


class Choices(Struct, frozen=True, kw_only=True, omit_defaults=True):
    types: dict[str, str] = {}
    """For some attribute names, one of `TYPES`."""
    header: bool | None = None
    """Whether a table's first row holds names."""
    sheet: str | None = None


class Doubt(Struct, frozen=True):
    """Something that can be read in two ways. It is settled by `Choices`."""

    cause: str
    line: int | None
    attribute: str | None = None
    """None if the doubt is whether the first row holds names."""
    types: tuple[str, ...] = ()
    """The types that would settle it. The preview uses the first."""


@dataclass(frozen=True)
class Reading:
    data: Dataset
    """Only provisional while there are doubts."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    sheets: tuple[str, ...] = ()

    def settled(self) -> Dataset:
        for doubt in self.doubts:
            raise DataError(doubt.cause, doubt.line)
        return self.data
