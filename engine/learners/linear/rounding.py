"""Find out whether rounding matters to a model, by training it again on data that differs in its last bits.

Java's exponentials and logarithms don't round as ours do, nor alike on every processor. A result that
such a nudge can change is one that Weka on a student's machine may not give.
"""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats


def nudged(values: Floats, size: float, times: int) -> Iterator[Floats]:
    """Copies of `values`, each cell off by a random part of about `size`. Always the same copies."""
    generator = np.random.default_rng(0)
    for _ in range(times):
        yield values * (1 + size * generator.standard_normal(values.shape))
