"""Coefficients as facts that a key can ask about."""

from collections.abc import Sequence

from engine.arrays import Floats


def by_name(names: Sequence[str], coefficients: Floats) -> dict[str, float]:
    """`coefficients` ends with the intercept."""
    return dict(zip([*names, "intercept"], coefficients.tolist(), strict=True))
