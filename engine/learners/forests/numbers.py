"""`printed`, made quick for the thousands of numbers in trees' and instances' text."""

from decimal import Decimal

import numpy as np

from engine.arrays import Floats
from engine.lines import Line
from engine.printing import java_text, printed

HUNDREDTHS = [f".{count:02}".rstrip("0").rstrip(".") for count in range(100)]


def number_text(value: float, places: int, line: Line) -> str:
    scaled = abs(value) * 10.0**places
    if 1 <= scaled < 1e12 and not 0.499 < scaled % 1 < 0.501:
        # Away from a half, every way of rounding agrees.
        return f"{value:.{places}f}".rstrip("0").rstrip(".")
    if line is Line.OLD and scaled >= 2**63:
        return java_text(value)
    if line is Line.CURRENT and 1e15 <= scaled < float("inf"):
        # Java gives no more digits than it takes to tell the number from its neighbours.
        return f"{Decimal(repr(value)):.{places}f}".rstrip("0").rstrip(".")
    return printed(value, places, line)


def two_place_texts(values: Floats, line: Line) -> list[str]:
    """`number_text` of each value, to two places. A zero has no sign."""
    scaled = np.fmin(np.abs(values), 1e10) * 100
    rounded = np.rint(scaled)
    wholes, parts = np.divmod(rounded.astype(np.int64), 100)
    texts = [
        f"{whole}{HUNDREDTHS[part]}" for whole, part in zip(wholes.tolist(), parts.tolist(), strict=True)
    ]
    for place in np.flatnonzero(values < 0).tolist():
        texts[place] = "-" + texts[place]
    doubtful = (np.abs(scaled - rounded) >= 0.499) | (scaled >= 1e12) | ((values < 0) & (scaled < 1))
    for place in np.flatnonzero(doubtful).tolist():
        texts[place] = number_text(float(values[place]), 2, line)
    return texts
