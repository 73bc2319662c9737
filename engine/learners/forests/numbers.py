"""`printed`, made quick for the thousands of numbers in trees' and instances' text."""

from decimal import Decimal

from engine.lines import Line
from engine.printing import java_text, printed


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
