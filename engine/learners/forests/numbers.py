"""Numbers as each line writes them in a tree's text and in an instance's."""

from decimal import ROUND_HALF_UP, Context, Decimal

from engine.lines import Line
from engine.lines.forests import NUMBERS_ROUND_EXACTLY
from engine.printing import java_text, printed

HALF_UP = Context(prec=330, rounding=ROUND_HALF_UP)


def number_text(value: float, places: int, line: Line) -> str:
    if not NUMBERS_ROUND_EXACTLY.on(line):
        return printed(value, places) if abs(value) * 10.0**places < 2**63 else java_text(value)
    # Python would show more digits than a large number holds, and round an exact half to even.
    if 1e9 <= abs(value) < float("inf") or value * (2 << places) % 2 == 1:
        text = f"{HALF_UP.quantize(Decimal(repr(float(value))), Decimal(10) ** -places):f}"
    else:
        text = f"{value:.{places}f}"
    return text.rstrip("0").rstrip(".")
