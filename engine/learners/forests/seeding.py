"""A random tree's generator depends on its data: it is seeded with the hash of one instance's ARFF text."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.data.dataset import Attribute, Dataset
from engine.data.dates import format_date
from engine.kernel import kernel
from engine.lines import Line
from engine.lines.forests import SEED_TEXT_ROUNDS_EXACTLY
from engine.printing import java_text, printed
from engine.random import next_int, seeded

MILLIONTH = Decimal("0.000001")
HALF_UP = Context(prec=30, rounding=ROUND_HALF_UP)
NEEDS_QUOTES = re.compile(r"""[\n\r\t\x1e'"\\%{}, ]|^\??$""")
ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\x1e": r"\u001E"} | {sign: f"\\{sign}" for sign in "\\'\"%"}
)


class Seeder:
    def __init__(self, data: Dataset, line: Line) -> None:
        self._data = data
        self._number_text = _exactly_rounded if SEED_TEXT_ROUNDS_EXACTLY.on(line) else _scaled_and_rounded

    def generator(self, rows: Ints, seed: int) -> Ints:
        row = rows[next_int(seeded(seed), len(rows))]
        text = ",".join(map(self._text, self._data.attributes, self._data.values[row].tolist()))
        return seeded(_java_hash(np.frombuffer(text.encode("utf-16-le"), np.uint16)) + seed)

    def _text(self, attribute: Attribute, value: float) -> str:
        if math.isnan(value):
            return "?"
        if attribute.type == "numeric":
            return self._number_text(value)
        if attribute.type == "date":
            return _quoted(format_date(value, attribute.date_format))
        return _quoted(attribute.labels[int(value)])


@lru_cache(maxsize=4096)
def _quoted(label: str) -> str:
    """Exactly as Weka writes it, which escapes more than the format needs."""
    return f"'{label.translate(ESCAPES)}'" if NEEDS_QUOTES.search(label) else label


def _exactly_rounded(value: float) -> str:
    if abs(value) >= 1e9:
        # Six decimals would show more digits than the number holds.
        shortest = Decimal(repr(value))
        text = f"{shortest:.6f}" if abs(value) >= 1e15 else str(HALF_UP.quantize(shortest, MILLIONTH))
    elif value * 128 % 2 == 1:
        # The only numbers exactly half-way, which Python would round to even.
        text = str(HALF_UP.quantize(Decimal(value), MILLIONTH))
    else:
        text = f"{value:.6f}"
    return text.rstrip("0").rstrip(".")


def _scaled_and_rounded(value: float) -> str:
    return printed(value, 6) if abs(value) * 1e6 < 2**63 else java_text(value)


@kernel
def _java_hash(units: NDArray[np.uint16]) -> int:
    """`String.hashCode`, as Java's documentation defines it."""
    result = 0
    for unit in units:
        result = (31 * result + unit) & 0xFFFFFFFF
    return int(np.int32(result))
