import numpy as np
import pytest

from benchmarks.differential.options.filters import CHOICES
from engine.data.bundled import bundled
from engine.errors import EngineError
from engine.filters.base import Filter
from engine.filters.mdl import mdl_cuts
from engine.schemes.parse import parse_scheme
from engine.schemes.registry import all_schemes
from tests.engine.filters.samples import batches, option_string

UNSUPERVISED = [name for name in CHOICES if ".unsupervised." in name]


def test_every_filter_is_compared_with_weka():
    assert {scheme.weka_name for scheme in all_schemes(Filter)} == set(CHOICES)


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_a_filter_needs_no_class_and_leaves_its_input_alone(name):
    data = bundled("labor.arff")
    before = data.values.copy()
    filtered = parse_scheme(name).fit(data)
    assert filtered.data.class_index is None
    assert filtered.apply(data).attributes == filtered.data.attributes
    np.testing.assert_array_equal(data.values, before)


@pytest.mark.parametrize("name", CHOICES)
@pytest.mark.parametrize("rows", [0, 1])
def test_too_few_rows_give_a_result_or_a_message(name, rows):
    for seed in range(8):
        training, test = batches(seed)
        try:
            filtered = parse_scheme(option_string(name, seed)).fit(training.take(np.arange(rows)))
        except EngineError:
            continue
        for batch in (test, test.take(np.arange(0))):
            assert filtered.apply(batch).values.shape[1] == len(filtered.data.attributes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Remove -R 6", "there are 5 attributes"),
        ("Remove -R petal", "not a position"),
        ("Remove -R first-last", "no attributes"),
        ("Reorder -R 1,1", "two attributes named 'sepallength'"),
        ("MakeIndicator -C 1", "needs a nominal attribute"),
        ("RemoveWithValues -L 4", "there are 3 labels"),
        ("supervised.attribute.Discretize", "needs a class"),
    ],
)
def test_a_filter_that_cannot_apply_says_why(text, message):
    with pytest.raises(EngineError, match=message):
        parse_scheme(text).fit(bundled("iris.arff"))


def entropy(classes):
    shares = np.unique(classes, return_counts=True)[1] / len(classes)
    return -(shares * np.log2(shares)).sum()


def plain_cuts(values, classes):
    """Fayyad and Irani's method, straight from the paper."""
    distinct, n = np.unique(values), len(values)
    if len(distinct) < 2:
        return []

    def after(cut):
        return sum(side.sum() / n * entropy(classes[side]) for side in (values <= cut, values > cut))

    cut = min((distinct[1:] + distinct[:-1]) / 2, key=after)
    low = values <= cut
    whole, *parts = (len(set(each)) * entropy(each) for each in (classes, classes[low], classes[~low]))
    if (
        entropy(classes) - after(cut)
        <= (np.log2((n - 1) * (3 ** len(set(classes)) - 2)) - whole + sum(parts)) / n
    ):
        return []
    return [*plain_cuts(values[low], classes[low]), cut, *plain_cuts(values[~low], classes[~low])]


@pytest.mark.parametrize("name", ["iris.arff", "glass.arff"])
def test_mdl_cuts_agree_with_the_plain_method(name):
    last = len(bundled(name).attributes) - 1
    data = bundled(name).with_class(last)
    for column, cuts in mdl_cuts(data, list(range(last))).items():
        assert cuts == plain_cuts(data.values[:, column], data.targets)
