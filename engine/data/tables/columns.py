"""What type a column of text is, and its values as that type."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Attribute
from engine.data.dates import ISO, parse_date
from engine.data.reading import TYPES, Doubt
from engine.data.tables.numbers import COMMA, POINT, styled_number, unit_of
from engine.data.tables.write import unguarded
from engine.data.text import shown, spelt_alike
from engine.data.wording import listed
from engine.errors import DataError

MISSING = ("", "?")
_STAND_INS = {
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "nil",
    "missing",
    "unknown",
    "-",
    "--",
    "–",
    "—",
    ".",
}
_ISO_FORMS = ("yyyy-MM-dd", ISO, "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm", "yyyy-MM-dd'T'HH:mm:ssX")


class Typed(NamedTuple):
    attribute: Attribute
    values: Floats
    note: str | None = None
    doubt: Doubt | None = None


class TextColumn:
    """Each distinct text is looked at once."""

    def __init__(self, name: str, texts: list[str], codes: Ints, lines: Sequence[int] = ()) -> None:
        self.name, self.texts, self._codes, self._lines = name, texts, codes, lines
        self._parsed: dict[str, Floats] = {}

    @classmethod
    def of(cls, name: str, cells: Iterable[str], lines: Sequence[int] = ()) -> "TextColumn":
        places: dict[str, int] = {}
        codes = np.array([places.setdefault(text, len(places)) for text in cells], np.int64)
        return cls(name, list(places), codes, lines)

    @cached_property
    def style(self) -> str | None:
        """The decimal mark, if this column's own numbers prove it."""
        if not self.is_mostly_numeric:
            return None
        point, comma = (int(np.isfinite(self._numbers(style)).sum()) for style in (POINT, COMMA))
        return None if point == comma else POINT if point > comma else COMMA

    @cached_property
    def is_mostly_numeric(self) -> bool:
        """Words such as NA, and a spreadsheet's errors, count for neither side."""
        numeric = np.isfinite(self._numbers(POINT))
        if self._has_commas:
            numeric |= np.isfinite(self._numbers(COMMA))
        words = [at for at in np.flatnonzero(~numeric).tolist() if self.texts[at] not in MISSING]
        others = [at for at in words if self.texts[at].lower() not in _STAND_INS and self.texts[at][0] != "#"]
        counts = np.bincount(self._codes, minlength=len(self.texts))
        return not words or bool(counts[numeric].sum() > counts[others].sum())

    def typed(self, choice: str | None, file_style: str | None) -> Typed:
        """`file_style` is the decimal mark that the rest of the file uses, if that is known."""
        kind, _, pattern = (choice or "").partition(" ")
        if choice is not None and kind not in TYPES:
            raise DataError(f"{shown(choice)} is not a type. Use one of {', '.join(TYPES)}")
        if kind == "date":
            return self._dates(pattern)
        if kind in ("nominal", "string") or (choice is None and not self.is_mostly_numeric):
            return self._labels(kind == "string")
        if kind in (POINT, COMMA):
            return self._numeric(kind, decided=True)
        plain = file_style == POINT and not self._has_commas
        return self._numeric(POINT if plain else self.style or file_style, decided=choice is not None)

    @cached_property
    def _has_commas(self) -> bool:
        return any("," in text for text in self.texts)

    def _numbers(self, style: str) -> Floats:
        if style not in self._parsed:
            self._parsed[style] = np.array([styled_number(text, style) for text in self.texts], float)
        return self._parsed[style]

    def _labels(self, free_text: bool) -> Typed:
        labels: dict[str, int] = {}
        places = [
            math.nan if text in MISSING else labels.setdefault(cleaned(text), len(labels))
            for text in self.texts
        ]
        attribute = Attribute(self.name, "string" if free_text else "nominal", tuple(labels))
        note = None
        if alike := spelt_alike(labels):
            note = f"{shown(self.name)} has labels that look like one, spelt in two ways: {listed(alike)}."
        return Typed(attribute, np.array(places, float)[self._codes], note)

    def _numeric(self, style: str | None, decided: bool) -> Typed:
        numbers = self._numbers(style or POINT)
        strays = [at for at in np.flatnonzero(np.isnan(numbers)).tolist() if self.texts[at] not in MISSING]
        examples = ", ".join(shown(self.texts[at]) for at in strays[:5]) + ", …" * (len(strays) > 5)
        known = np.flatnonzero(np.isfinite(numbers)).tolist()
        units = {unit: at for at in known if (unit := unit_of(self.texts[at]))}
        name, note, doubt = shown(self.name), None, None
        unsure = [at for at in known if numbers[at] != self._numbers(COMMA)[at]] if style is None else []
        if unsure:
            cause = f"in {name}, the mark in {shown(self.texts[unsure[0]])} may set off decimals or thousands"
            doubt = self._doubt(cause, unsure[0], POINT, COMMA)
        elif strays and not decided:
            doubt = self._doubt(
                f"{name} is mostly numbers, but has {examples}", strays[0], "numeric", "nominal"
            )
        elif not decided and (
            len(units) > 1 or ("%" in units and any("%" not in self.texts[at] for at in known))
        ):
            at = max(units.values())
            doubt = self._doubt(
                f"{name} mixes units, as in {shown(self.texts[at])}", at, "numeric", "nominal"
            )
        elif strays:
            note = f"In {name}, these are read as missing: {examples}."
        elif units:
            note = f"{name} is read as numbers, without the sign {' or '.join(units)}."
        return Typed(Attribute(self.name), numbers[self._codes], note, doubt)

    def _dates(self, pattern: str) -> Typed:
        first = next((text for text in self.texts if text not in MISSING), "")
        pattern = pattern or next((form for form in _ISO_FORMS if _is_date(first, form)), _ISO_FORMS[0])
        moments = np.full(len(self.texts), np.nan)
        for at, text in enumerate(self.texts):
            try:
                moments[at] = math.nan if text in MISSING else parse_date(text, pattern)
            except ValueError:
                cause = f"{shown(self.name)} has {shown(text)}, which is not a date in the form {pattern}"
                raise DataError(cause, self._line(at)) from None
        return Typed(Attribute(self.name, "date", date_format=pattern), moments[self._codes])

    def _doubt(self, cause: str, at: int, *types: str) -> Doubt:
        return Doubt(f"{cause}. Give it the type {' or '.join(types)}", self._line(at), self.name, types)

    def _line(self, at: int) -> int | None:
        return self._lines[int(np.argmax(self._codes == at))] if self._lines else None


def cleaned(text: str) -> str:
    """A name or label with one spelling for each accent, and without the guard that an export adds."""
    return unguarded(normalize("NFC", text))


def _is_date(text: str, pattern: str) -> bool:
    try:
        parse_date(text, pattern)
    except ValueError:
        return False
    return True
