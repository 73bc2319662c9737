"""Runs an experiment: edits and filters, then whatever its kind of scheme does."""

import math
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec.structs import replace

from engine.arrays import Json
from engine.associations.base import Associator
from engine.clusterers.base import Clusterer
from engine.data.dataset import Dataset
from engine.data.edit import apply_edits
from engine.errors import EngineError
from engine.evaluation.costs import costs_for, costs_text, parse_costs
from engine.evaluation.matching import matched
from engine.evaluation.measures import measures
from engine.evaluation.predictions import Predictions
from engine.evaluation.testing import evaluate
from engine.filters.base import Filter
from engine.learners.base import Learner, Model
from engine.schemes.base import Scheme
from engine.schemes.parse import parse_scheme
from engine.schemes.write import short_string
from engine.selection.base import Evaluator, Search
from engine.spec import Datasets, Experiment, Testing


class Prepared(NamedTuple):
    data: Dataset
    supplied: Dataset | None
    """The test set, if one is supplied, after the filters that were fitted on `data`."""


@dataclass(frozen=True, eq=False)
class Result:
    experiment: Experiment
    data: Dataset
    """After the edits and filters, with its class set."""
    figures: Json
    model: Model | None = None
    predictions: Predictions | None = None

    def __getitem__(self, field: str) -> Any:
        return _plain(self.figures[field])

    def fields(self) -> Json:
        """The result as plain JSON, in which an undefined number is `None`."""
        fields: Json = _plain(self.figures)
        return fields


def run(experiment: Experiment, datasets: Datasets, check: bool = True) -> Result:
    """With `check`, the field `unstable` says why Weka's figures may depend on rounding, if they may.

    Finding that out can mean building each model again.
    """
    scheme, search = _schemes(experiment)
    read = _read(experiment, datasets)
    start = time.perf_counter()
    data, supplied = _prepare(experiment, read)
    figures: Json = {"instances": len(data), "attributes": len(data.attributes)}
    model, predictions, line = None, None, experiment.weka
    if isinstance(scheme, Learner):
        costs = costs_for(experiment.costs, data.class_attribute) if experiment.costs else None
        model, predictions, instability = evaluate(scheme, data, experiment.test, supplied, line, check)
        figures = model.facts() | figures | measures(predictions, line, costs) | {"model": model.describe()}
        if experiment.predict:
            figures["predictions"] = {str(row): predictions.listed(row) for row in experiment.predict}
        if instability:
            figures["unstable"] = instability
    elif isinstance(scheme, Evaluator):
        figures |= scheme.report(data, search, line)
    elif isinstance(scheme, Clusterer | Associator):
        data = data if experiment.class_name else data.with_class(None)
        figures |= scheme.report(data, line)
    figures["seconds"] = time.perf_counter() - start
    return Result(experiment, data, figures, model, predictions)


def prepared(experiment: Experiment, datasets: Datasets) -> Dataset:
    """The data as the scheme will see it. The scheme itself is not looked at."""
    return _prepare(experiment, Prepared(datasets(experiment.dataset), None)).data


def normalised(experiment: Experiment) -> Experiment:
    """One spelling for experiments that mean the same. It checks all that can be checked without data.

    No scheme at all stands for the prepared data alone.
    """
    scheme, search = _schemes(experiment) if experiment.scheme else (None, None)
    return replace(
        experiment,
        scheme=short_string(scheme) if scheme else "",
        search=short_string(search) if search else None,
        filters=tuple(short_string(parse_scheme(text, Filter)) for text in experiment.filters),
        test=experiment.test.essential() if isinstance(scheme, Learner) else Testing(),
        costs=costs_text(parse_costs(experiment.costs)) if experiment.costs else None,
        predict=tuple(sorted(set(experiment.predict))),
    )


def _schemes(experiment: Experiment) -> tuple[Scheme, Search | None]:
    scheme = parse_scheme(experiment.scheme)
    name = type(scheme).__name__
    if not isinstance(scheme, Learner | Evaluator | Clusterer | Associator):
        raise EngineError(
            f"{name} can't be run by itself: the scheme must be a classifier, clusterer, associator or "
            "attribute evaluator. Filters go under `filters`, and a search method under `search`."
        )
    if experiment.search and not isinstance(scheme, Evaluator):
        raise EngineError(f"A search method goes with an attribute evaluator, which {name} is not.")
    if (experiment.costs or experiment.predict) and not isinstance(scheme, Learner):
        raise EngineError(f"Costs and predictions go with a classifier, which {name} is not.")
    return scheme, parse_scheme(experiment.search, Search) if experiment.search else None


def _read(experiment: Experiment, datasets: Datasets) -> Prepared:
    test = experiment.test.essential()
    return Prepared(datasets(experiment.dataset), datasets(test.dataset) if test.dataset else None)


def _prepare(experiment: Experiment, read: Prepared) -> Prepared:
    data, supplied = read
    if experiment.edits:
        data = apply_edits(data, experiment.edits)
    # A test set may have been saved after the filters, with only the attributes that they leave.
    raw = supplied is not None and _names(data) <= _names(supplied)
    for text in experiment.filters:
        before = _with_class(data, None)
        data, apply = parse_scheme(text, Filter).fit(before, experiment.weka)
        if supplied is not None and raw:
            supplied = apply(matched(supplied, before))
    data = _with_class(data, experiment.class_name)
    return Prepared(data, None if supplied is None else matched(supplied, data))


def _names(data: Dataset) -> set[str]:
    return {attribute.name for attribute in data.attributes}


def _with_class(data: Dataset, name: str | None) -> Dataset:
    if not data.attributes:
        raise EngineError("No attributes are left to work with.")
    index = len(data.attributes) - 1 if name is None else data.index_of(name)
    # A dataset of its own, so that no sorting is carried from one experiment to the next.
    return data.with_columns(data.attributes, data.values, index)


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
