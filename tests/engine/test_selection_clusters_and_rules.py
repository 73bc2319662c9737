"""The result fields that the recorded cases don't cover, and the refusals."""

import pytest

from engine.associations import itemsets
from engine.data.bundled import bundled
from engine.errors import EngineError
from engine.experiment import run
from engine.spec import Experiment


def fields(dataset, scheme, **more):
    return run(Experiment(dataset=f"{dataset}.arff", scheme=scheme, **more), bundled).fields()


def test_every_attribute_has_a_merit_even_if_it_is_not_kept():
    result = fields("weather.nominal", "InfoGainAttributeEval", search="Ranker -N 2")
    assert result["selected"] == ["outlook", "humidity"]
    gains = {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029}
    assert result["merits"] == pytest.approx(gains, abs=0.0005)


def test_a_subset_evaluator_is_searched_best_first_by_default():
    result = fields("iris", "CfsSubsetEval")
    assert result["selected"] == ["petallength", "petalwidth"]
    assert result["merit"] == pytest.approx(0.887, abs=0.0005)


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
        ("iris", "CfsSubsetEval", {"search": "Ranker"}, "Use BestFirst"),
        ("iris", "InfoGainAttributeEval", {"search": "BestFirst"}, "Use Ranker"),
        ("cpu", "GainRatioAttributeEval", {}, "needs a nominal class"),
        ("cpu", "SimpleKMeans", {"class_name": "class"}, "nominal class"),
        ("iris", "Apriori", {}, "'sepallength' is numeric"),
        ("vote", "Apriori -A -T 1", {}, "confidence only"),
    ],
)
def test_a_refusal_names_its_cause(dataset, scheme, more, cause):
    with pytest.raises(EngineError, match=cause):
        fields(dataset, scheme, **more)
