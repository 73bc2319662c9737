import pytest

from benchmarks.differential.cases import answer, differences, recorded


@pytest.mark.parametrize(
    ("experiment", "line", "expected"),
    [
        pytest.param(case["experiment"], line, expected, id=f"{name}-{line}")
        for name, case in recorded()
        for line, expected in case["expected"].items()
    ],
)
def test_the_result_is_wekas(experiment, line, expected):
    assert differences(answer(experiment, line), expected) == []
