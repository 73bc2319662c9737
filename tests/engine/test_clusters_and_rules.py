"""The result fields of clusterers and associators that the recorded cases don't cover, and the refusals."""

import pytest

from engine.associations import itemsets
from engine.data.bundled import bundled
from engine.errors import EngineError
from engine.experiment import run
from engine.spec import Experiment


def fields(dataset, scheme, **more):
    return run(Experiment(dataset=f"{dataset}.arff", scheme=scheme, **more), bundled).fields()


def test_a_named_class_is_hidden_and_then_compared_with_the_clusters():
    result = fields("iris", "SimpleKMeans -N 3", class_name="class")
    assert result["cluster_sizes"] == [61, 50, 39]
    assert result["cluster_classes"] == ["Iris-versicolor", "Iris-setosa", "Iris-virginica"]
    assert result["incorrectly_clustered"] == 17
    assert result["percent_incorrectly_clustered"] == pytest.approx(11.3333, abs=0.00005)


def test_the_best_rule_in_the_supermarket():
    result = fields("supermarket", "Apriori")
    best = result["best_rules"][0]
    assert (result["rules"], result["large_itemsets"]) == (10, [44, 380, 910, 633, 105, 1])
    assert best["premise"] == ["biscuits=t", "frozen foods=t", "fruit=t", "total=high"]
    assert (best["consequence"], best["support"], best["confidence"]) == (
        ["bread and cake=t"],
        723,
        723 / 788,
    )
    assert best["lift"] == pytest.approx(1.27, abs=0.005)


def test_too_many_itemsets_are_refused(monkeypatch):
    monkeypatch.setattr(itemsets, "MOST_ITEMSETS", 500)
    with pytest.raises(EngineError, match="Raise the lowest support"):
        fields("supermarket", "Apriori")


@pytest.mark.parametrize(
    ("dataset", "scheme", "more", "cause"),
    [
        ("cpu", "SimpleKMeans", {"class_name": "class"}, "nominal class"),
        ("iris", "Apriori", {}, "'sepallength' is numeric"),
        ("vote", "Apriori -A -T 1", {}, "confidence only"),
    ],
)
def test_a_refusal_names_its_cause(dataset, scheme, more, cause):
    with pytest.raises(EngineError, match=cause):
        fields(dataset, scheme, **more)
