"""Compares schemes as Weka's Experimenter does, with Nadeau and Bengio's corrected resampled t-test."""

import math
from collections.abc import Sequence

from engine.arrays import Json
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.evaluation.folds import Fold, cross_validation
from engine.evaluation.measures import measures
from engine.evaluation.predictions import Predictions
from engine.evaluation.statistics import deviation, mean
from engine.learners.base import Learner
from engine.progress import steps
from engine.random import seeded
from engine.schemes.parse import parse_scheme
from engine.spec import Comparison, Datasets
from engine.threads import sweep

MOST_RUNS = 1000
HIGHER_IS_BETTER = frozenset(
    {"correct", "percent_correct", "kappa", "roc_area", "precision", "recall", "f_measure", "correlation"}
)
"""Every other measure is an error or a size."""
VERDICTS = ("better", "same", "worse")


def compare(comparison: Comparison, datasets: Datasets) -> Json:
    """For each dataset a row with a cell for each scheme, and for each scheme its totals of verdicts."""
    learners = checked(comparison)
    results = {}
    for name in steps(comparison.datasets):
        data = datasets(name)
        data = data.with_class(len(data.attributes) - 1)
        scores = [_scores(learner, data, comparison) for learner in steps(learners)]
        results[name] = [
            {"scheme": scheme, **_cell(own, scores[0], comparison)}
            for scheme, own in zip(comparison.schemes, scores, strict=True)
        ]
    totals = [
        {"scheme": scheme}
        | {verdict: sum(row[place]["verdict"] == verdict for row in results.values()) for verdict in VERDICTS}
        for place, scheme in enumerate(comparison.schemes)
    ]
    return {"results": results, "totals": totals}


def checked(comparison: Comparison) -> list[Learner]:
    """The comparison's learners, once all that can be checked without data has been."""
    if len(comparison.schemes) < 2 or not comparison.datasets:
        raise EngineError("A comparison needs at least two schemes and one dataset.")
    if not 1 <= comparison.runs <= MOST_RUNS or comparison.folds < 2:
        raise EngineError(f"A comparison needs from 1 to {MOST_RUNS} runs, of at least 2 folds.")
    if not 0 < comparison.significance < 1:
        raise EngineError("The significance level must be above 0 and below 1.")
    return [parse_scheme(text, Learner) for text in comparison.schemes]


def corrected_t_test(differences: Sequence[float], test_to_train: float) -> float:
    """The two-sided p-value. The folds' training sets overlap, which the ratio of sizes makes up for."""
    from scipy.special import stdtr

    error = deviation(differences) * math.sqrt(1 / len(differences) + test_to_train)
    if error == 0:
        return float(mean(differences) == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(mean(differences)) / error))


def _scores(learner: Learner, data: Dataset, comparison: Comparison) -> list[float]:
    """The measure on every fold of every run. Runs are seeded 1, 2, 3 and so on."""

    def score(fold: Fold) -> float:
        train = data.take(fold.train)
        model = learner.fit(train, comparison.weka)
        figures = measures(Predictions.of(model, train, data, fold.test), comparison.weka)
        figure = (figures if comparison.measure in figures else model.facts()).get(comparison.measure)
        if not isinstance(figure, int | float):
            name = type(learner).__name__
            raise EngineError(f"{name} on {data.relation} gives no number called {comparison.measure!r}.")
        return figure

    seeds = range(1, comparison.runs + 1)
    folds = (fold for seed in seeds for fold in cross_validation(data, comparison.folds, seeded(seed)))
    return sweep(score, folds, len(seeds) * comparison.folds)


def _cell(own: list[float], baseline: list[float], comparison: Comparison) -> Json:
    pairs = [pair for pair in zip(own, baseline, strict=True) if not math.isnan(sum(pair))]
    if len(pairs) < 2:
        return {"mean": None, "deviation": None, "p": None, "verdict": "same"}
    scores, differences = [mine for mine, _ in pairs], [mine - theirs for mine, theirs in pairs]
    p = corrected_t_test(differences, 1 / (comparison.folds - 1))
    better = (mean(differences) > 0) == (comparison.measure in HIGHER_IS_BETTER)
    verdict = "same" if p > comparison.significance else "better" if better else "worse"
    return {"mean": mean(scores), "deviation": deviation(scores), "p": p, "verdict": verdict}
