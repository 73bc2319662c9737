"""Numbers as Weka prints them."""

import math
from decimal import Decimal


def printed(value: float, places: int = 4) -> str:
    """Round halves away from zero, and drop trailing zeros: 72.65625 prints as 72.6563."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    scaled = math.floor(abs(value) * 10.0**places + 0.5)
    whole, fraction = divmod(scaled, 10**places)
    digits = f"{whole}.{fraction:0{places}d}".rstrip("0").rstrip(".")
    return f"-{digits}" if value < 0 and scaled else digits


def padded(value: float, width: int, places: int) -> str:
    """A column of numbers with their points in line: 1.5 at width 8 and 3 places is `   1.5  `."""
    text = printed(value, places)
    if places >= width or not math.isfinite(value):
        return text.rjust(width) if places < width else text
    whole, point, fraction = text.partition(".")
    before = width - places - 1 if places else width
    return text if len(whole) > before else (whole.rjust(before) + point + fraction).ljust(width)


def java_text(value: float) -> str:
    """A number as Java writes it when no places are asked for: 2.0, 0.001, 1.0E-8."""
    if not math.isfinite(value):
        return printed(value)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    number = Decimal(repr(float(value))).normalize()
    first, *rest = number.as_tuple().digits
    return f"{'-' if value < 0 else ''}{first}.{''.join(map(str, rest)) or 0}E{number.adjusted()}"
