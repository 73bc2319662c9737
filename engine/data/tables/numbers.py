"""Numbers as spreadsheets show them: 1,234.5 and 1.234,5, with a unit or a typographic minus."""

import re

from engine.data.cells import parse_number

POINT, COMMA = "decimal-point", "decimal-comma"

_SIGNS = frozenset("$€£¥%")
_UNIT = re.compile(r"^([-+(]?)([$€£¥])\s?|\s?([$€£¥%])(\)?)$")
# Thousands are grouped in threes, or as in India: 12,34,567.
_GROUPED = {POINT: r"(?:,\d\d)*(?:[,\s'’]\d{3})+", COMMA: r"(?:[.\s'’]\d{3})+"}
_STYLES = {
    style: re.compile(
        rf"(?P<whole>[-+]?(?:[1-9]\d?\d?{_GROUPED[style]}|\d*))"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<power>[eE][-+]?\d+)?"
    )
    for style, mark in ((POINT, "."), (COMMA, ","))
}


def unit_of(text: str) -> str:
    match = None if _SIGNS.isdisjoint(text) else _UNIT.search(text)
    return match[2] or match[3] if match else ""


def styled_number(text: str, style: str) -> float | None:
    """The number in this style, ignoring any unit, or None."""
    if (style == POINT or "." not in text) and (plain := parse_number(text)) is not None:
        return plain
    if len(text) > 40:
        return None
    bare = _UNIT.sub(r"\1\4", text.replace("−", "-"), count=1)
    if bare.startswith("(") and bare.endswith(")"):  # an accountant's minus
        bare = "-" + bare[1:-1]
    match = _STYLES[style].fullmatch(bare)
    if match is None:
        return None
    whole = re.sub(r"[^-+\d]", "", match["whole"])
    return parse_number(f"{whole}.{match['fraction'] or ''}{match['power'] or ''}")
