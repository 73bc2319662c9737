"""A machine for each pair of classes, and the joining of their answers."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Attribute, Dataset
from engine.errors import EngineError
from engine.evaluation.folds import cross_validation
from engine.learners.base import Learner, Model
from engine.learners.svm.coupling import coupled
from engine.learners.svm.machine import Machine, trained
from engine.learners.svm.training import Settings
from engine.lines import Line
from engine.progress import steps
from engine.random import seeded, shuffle


class Pair(NamedTuple):
    first: int
    second: int
    weight: float
    machine: Machine
    calibration: Model | None


@dataclass(frozen=True)
class Pairing:
    """All that training needs but the points themselves."""

    data: Dataset
    complexity: float
    settings: Settings
    seed: int
    calibrator: Learner | None
    folds: int
    line: Line

    def train(self, points: Floats) -> list[Pair]:
        """A pair of classes with no instances gets no machine."""
        members = [np.flatnonzero(self.data.targets == label) for label in range(self.data.class_count)]
        state, pairs = seeded(self.seed), []
        for first, second in steps(list(combinations(range(len(members)), 2))):
            rows = np.concatenate([members[first], members[second]])
            if len(rows):
                shuffle(rows, state)
                pairs.append(self._pair(points, rows, first, second))
        return pairs

    def distribution(self, pairs: list[Pair], points: Floats) -> Floats:
        classes = self.data.class_count
        if self.calibrator is None:
            return _vote_shares(pairs, points, classes)
        weights, wins = np.zeros((classes, classes)), np.zeros((len(points), classes, classes))
        for first, second, weight, machine, calibration in pairs:
            assert calibration is not None
            chances = calibration.predict(self.scored(machine.outputs(points), np.nan, first, second))
            if classes == 2:
                return chances
            weights[first, second] = weights[second, first] = weight
            wins[:, first, second], wins[:, second, first] = chances[:, 0], 1 - chances[:, 0]
        return coupled(weights, wins)

    def scored(self, outputs: Floats, is_second: Floats | float, first: int, second: int) -> Dataset:
        """A machine's outputs as data for its calibrator."""
        labels = self.data.class_attribute.labels
        attributes = (Attribute("pred"), Attribute("class", "nominal", (labels[first], labels[second])))
        values = np.column_stack(np.broadcast_arrays(outputs, is_second))
        return Dataset("outputs", attributes, values, np.ones(len(outputs)), 1)

    def _pair(self, points: Floats, rows: Ints, first: int, second: int) -> Pair:
        machine, calibration = self._machine(points, rows, second), None
        if self.calibrator is not None:
            if self.folds > 0:
                if min(self.folds, len(rows)) < 2:
                    raise EngineError(
                        "SMO's -V needs at least two folds, and two instances in each pair of classes."
                    )
                folds = list(
                    cross_validation(self.data.take(rows), min(self.folds, len(rows)), seeded(self.seed))
                )
                outputs = np.concatenate(
                    [
                        self._machine(points, rows[train], second).outputs(points[rows[test]])
                        for train, test in folds
                    ]
                )
                rows = rows[np.concatenate([test for _, test in folds])]
            else:
                outputs = machine.outputs(points[rows])
            scored = self.scored(outputs, (self.data.targets[rows] == second) * 1.0, first, second)
            calibration = self.calibrator.fit(scored.with_weights(self.data.weights[rows]), self.line)
        return Pair(first, second, float(self.data.weights[rows].sum()), machine, calibration)

    def _machine(self, points: Floats, rows: Ints, second: int) -> Machine:
        signs = np.where(self.data.targets[rows] == second, 1.0, -1.0)
        return trained(
            points.take(rows, axis=0), signs, self.complexity * self.data.weights[rows], self.settings
        )


def _vote_shares(pairs: list[Pair], points: Floats, classes: int) -> Floats:
    votes = np.zeros((classes, len(points)))
    for pair in pairs:
        for_second = pair.machine.outputs(points) > 0
        votes[pair.second] += for_second
        votes[pair.first] += ~for_second
    return np.ascontiguousarray(votes.T / len(pairs))
