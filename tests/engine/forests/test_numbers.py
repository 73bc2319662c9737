import numpy as np
import pytest

from engine.learners.forests.numbers import two_place_texts
from engine.lines import Line
from engine.printing import printed


@pytest.mark.parametrize("line", Line)
def test_numbers_printed_together_read_as_they_do_alone(line):
    rng = np.random.default_rng(0)
    scattered = rng.random(5000) * 10.0 ** rng.integers(-18, 22, 5000)
    sizes = np.concatenate([scattered, np.arange(3000) / 1000, [1e10, 1e300, np.inf, np.nan]])
    values = np.concatenate([sizes, -sizes])
    expected = [printed(value, 2, line) if value else "0" for value in values.tolist()]
    assert two_place_texts(values, line) == expected
