"""Numbers as Weka prints them."""

import math


def printed(value: float, places: int = 4) -> str:
    """Round halves away from zero, and drop trailing zeros: 72.65625 prints as 72.6563."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    scaled = math.floor(abs(value) * 10.0**places + 0.5)
    whole, fraction = divmod(scaled, 10**places)
    digits = f"{whole}.{fraction:0{places}d}".rstrip("0").rstrip(".")
    return f"-{digits}" if value < 0 and scaled else digits
