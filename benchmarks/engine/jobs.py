"""What to time. Every registered scheme is here with its defaults, unless it needs more to do real work."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.engine.data import SHAPES, SIZES
from engine.arrays import Json
from engine.associations.base import Associator
from engine.clusterers.base import Clusterer
from engine.filters.base import Filter
from engine.learners.base import Learner
from engine.schemes.base import Scheme
from engine.schemes.registry import all_schemes, short_name
from engine.selection.base import Evaluator

OPTIONS = {
    "CostSensitiveClassifier": '-cost-matrix "[0 1 1; 5 0 1; 2 1 0]" -W J48',
    "CVParameterSelection": '-P "M 2 10 3" -X 3 -W J48',
    "Stacking": "-B J48 -B NaiveBayes -M J48 -X 3",
    "Vote": "-B J48 -B NaiveBayes -B OneR",
    "WrapperSubsetEval": "-B NaiveBayes",
    "SimpleKMeans": "-N 6",
    "Apriori": "-C 0.7 -M 0.02",
    "Remove": "-R 1-3",
    "Copy": "-R 1-3",
    "Reorder": "-R last,first-3",
    "RemoveWithValues": "-C last -L 1",
    "RemovePercentage": "-P 30",
    "NumericToNominal": "-R 1",
    "AddClassification": "-W NaiveBayes -classification",
}
ROUND_J48 = {"AttributeSelectedClassifier", "CVParameterSelection", "FilteredClassifier", "Stacking", "Vote"}
# Weka takes from seconds to hours on these, so the default run keeps them to the smaller data.
SLOW = {
    "AdaBoostM1": 1, "AttributeSelectedClassifier": 1, "FilteredClassifier": 1, "IBk": 1, "J48": 1,
    "CostSensitiveClassifier": 2, "PART": 2, "Vote": 2, "Bagging": 2, "M5P": 2, "Logistic": 2, "SMO": 2,
    "CVParameterSelection": 3, "ClassificationViaRegression": 3, "JRip": 3, "RandomForest": 3, "Stacking": 3,
    "WrapperSubsetEval": 3,
}  # fmt: skip
DEFAULT_SIZES = [
    # On the first shape that suits, and on the others.
    (("small", "medium", "large"), ("medium",)),
    (("small", "medium", "large"), ("small",)),
    (("small", "medium"), ("small",)),
    (("small",), ()),
]


class Job(NamedTuple):
    name: str
    shape: str
    size: str
    experiment: Json


def jobs(names: list[str], shapes: list[str], sizes: list[str]) -> Iterator[Job]:
    """Without `sizes`, as many as keep the whole run short."""
    for scheme in all_schemes(Scheme):
        name = short_name(scheme)
        if names and name not in names:
            continue
        suited = [shape for shape in _shapes(scheme) if not shapes or shape in shapes]
        first, others = DEFAULT_SIZES[SLOW.get(name, 0)]
        for place, shape in enumerate(suited):
            for size in sizes or (("large",) if issubclass(scheme, Filter) else others if place else first):
                yield Job(name, shape, size, {"dataset": f"{shape}-{SIZES[size]}.arff"} | _fields(scheme))


def _shapes(scheme: type[Scheme]) -> list[str]:
    if short_name(scheme) == "CostSensitiveClassifier":
        return [name for name, shape in SHAPES.items() if shape.classes == 3]
    if issubclass(scheme, Learner):
        kinds = ("nominal",) if short_name(scheme) in ROUND_J48 else scheme.class_types
        return [
            name for name, shape in SHAPES.items() if ("nominal" if shape.classes else "numeric") in kinds
        ]
    if issubclass(scheme, Evaluator | Clusterer):
        return ["numeric", "nominal", "missing", "wide"]
    if issubclass(scheme, Associator):
        return ["nominal"]
    return ["missing"] if issubclass(scheme, Filter) else []


def _fields(scheme: type[Scheme]) -> Json:
    name = short_name(scheme)
    text = f"{name} {OPTIONS.get(name, '')}".strip()
    if issubclass(scheme, Filter):
        return {"filters": [text], "scheme": ""}
    if issubclass(scheme, Evaluator):
        return {"scheme": text, "search": "BestFirst" if "Subset" in name else "Ranker"}
    return {"scheme": text}
