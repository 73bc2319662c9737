"""Builds models and tests them, in each of the four test modes."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.evaluation.folds import Fold, cross_validation, percentage_split
from engine.evaluation.predictions import Predictions
from engine.learners.base import Learner, Model
from engine.lines import Line
from engine.progress import share
from engine.random import seeded
from engine.spec import Testing
from engine.threads import spread


class Trial(NamedTuple):
    predictions: Predictions
    instability: str | None


class Evaluated(NamedTuple):
    model: Model
    """Built on all the data, whatever the test mode."""
    predictions: Predictions
    instability: str | None


def evaluate(
    learner: Learner, data: Dataset, test: Testing, supplied: Dataset | None, line: Line, check: bool
) -> Evaluated:
    if test.mode in ("training", "supplied"):
        model = learner.fit(data, line)
        source = data if supplied is None else supplied
        predictions = Predictions.of(model, data, source, np.arange(len(source)))
        return Evaluated(model, predictions, model.instability(source) if check else None)
    count, folds = _folds(data, test)
    with share(0, 1 / (count + 1)):
        start = time.thread_time()
        model = learner.fit(data, line)
        seconds = time.thread_time() - start
        instability = model.instability(data) if check else None
    with share(1 / (count + 1), 1):
        ask = check and not instability
        trials = spread(lambda fold: hold_out(learner, data, fold, line, ask), folds, count, seconds)
    instability = instability or next(filter(None, (trial.instability for trial in trials)), None)
    return Evaluated(model, Predictions.joined([trial.predictions for trial in trials]), instability)


def hold_out(learner: Learner, data: Dataset, fold: Fold, line: Line, check: bool = False) -> Trial:
    train = data.take(fold.train)
    model = learner.fit(train, line)
    predictions = Predictions.of(model, train, data, fold.test)
    return Trial(predictions, model.instability(predictions.tested) if check else None)


def cross_predictions(learner: Learner, data: Dataset, folds: Iterable[Fold], line: Line) -> Predictions:
    return Predictions.joined([hold_out(learner, data, fold, line).predictions for fold in folds])


def _folds(data: Dataset, test: Testing) -> tuple[int, Iterator[Fold]]:
    if test.mode == "cv":
        return test.folds, cross_validation(data, test.folds, seeded(test.seed))
    return 1, iter([percentage_split(len(data), test.percent, test.seed, test.preserve_order)])
