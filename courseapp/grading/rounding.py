"""The roundings of a key that count as right."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from courseapp.grading.types import Rule

PRINTED_PLACES = 4

Places = Annotated[tuple[Annotated[int, Meta(ge=0, le=12)], ...], Meta(min_length=1, max_length=13)]

# Wide enough for any double, so that quantize never overflows.
EXACT = Context(prec=400)


def is_usable(value: Decimal) -> bool:
    """Whether a key or tolerance is finite and within the range of a double."""
    return value.is_finite() and abs(value.adjusted()) <= 330


def rounded(value: Decimal, places: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), rounding, EXACT)


def spelled(value: Decimal) -> str:
    """One spelling for each value: no exponent, no trailing zeros and no minus zero."""
    return f"{value.normalize(EXACT):f}" if value else "0"


def allowed_places(rule: Rule) -> tuple[int, ...]:
    return (0,) if rule.unit == "count" else rule.places


def exact_and_printed(key: Decimal) -> tuple[Decimal, Decimal]:
    return key, rounded(key, PRINTED_PLACES)


@lru_cache(maxsize=4096)
def roundings(keys: tuple[Decimal, ...], places: tuple[int, ...]) -> tuple[str, ...]:
    """Each key at each number of places, from its exact and its printed value; a half goes both ways."""
    values = (
        spelled(rounded(start, count, way))
        for key in keys
        for count in sorted(places, reverse=True)
        for start in exact_and_printed(key)
        for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)
    )
    return tuple(dict.fromkeys(values))
