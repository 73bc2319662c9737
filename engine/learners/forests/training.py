"""An ensemble trains one learner many times on the same data. Some learners can prepare for that once."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.learners.base import Learner, Model
from engine.learners.zero_r import ZeroR
from engine.lines import Line
from engine.progress import steps
from engine.resampling import reseeded

MOST_MEMBERS = 10_000
Prepared = TypeVar("Prepared")


@dataclass(frozen=True, kw_only=True)
class Retrainable(Learner, Generic[Prepared]):
    def learn(self, data: Dataset, line: Line) -> Model:
        return Trainer(self, data, line).train(self, np.arange(len(data)), data.weights)

    @abstractmethod
    def prepare(self, data: Dataset, line: Line) -> Prepared:
        """The work that depends on neither the rows chosen, their weights nor the seed."""

    @abstractmethod
    def learn_rows(self, prepared: Prepared, rows: Ints, weights: Floats) -> Model:
        """The model of these rows, of which there is at least one and all have a class."""


class Sample(NamedTuple):
    """What one member learns from."""

    rows: Ints
    weights: Floats
    seed: int


class Team(ABC):
    """Some of an ensemble's members, in order."""

    @abstractmethod
    def models(self) -> Sequence[Model]: ...

    def add_predictions(self, data: Dataset, total: Floats) -> None:
        for model in self.models():
            total += model.predict(data)


@dataclass(frozen=True)
class Individuals(Team):
    members: tuple[Model, ...]

    def models(self) -> Sequence[Model]:
        return self.members


@dataclass(frozen=True, kw_only=True)
class Batched(Retrainable[Prepared]):
    @abstractmethod
    def learn_all(self, prepared: Prepared, samples: Sequence[Sample]) -> Team:
        """The models that `learn_rows` would give for each sample and its seed, but sooner."""


class Trainer:
    """Trains `base`, or a copy with another seed, on any rows of `data` with any weights."""

    def __init__(self, base: Learner, data: Dataset, line: Line) -> None:
        self._base, self._data, self._line = base, data, line
        self._labelled = ~np.isnan(data.targets)
        self._all_labelled = bool(self._labelled.all())
        if isinstance(base, Retrainable):
            self._prepared = base.prepare(data, line)

    def train(self, member: Learner, rows: Ints, weights: Floats) -> Model:
        if isinstance(member, Retrainable):
            rows, weights = self._with_class(rows, weights)
            if self._can_learn(rows):
                return member.learn_rows(self._prepared, rows, weights)
            member = ZeroR()
        return member.fit(self._data.take(rows).with_weights(weights), self._line)

    def train_all(self, samples: Sequence[Sample]) -> Team:
        if isinstance(self._base, Batched):
            known = [Sample(*self._with_class(rows, weights), seed) for rows, weights, seed in samples]
            if all(self._can_learn(sample.rows) for sample in known):
                return self._base.learn_all(self._prepared, known)
        members = (self.train(self._seeded(seed), rows, weights) for rows, weights, seed in steps(samples))
        return Individuals(tuple(members))

    def _seeded(self, seed: int) -> Learner:
        change: dict[str, Any] = {"seed": seed}
        return replace(self._base, **change) if self._base.takes_seed(self._line) else self._base

    def _with_class(self, rows: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if self._all_labelled:
            return rows, weights
        known = self._labelled[rows]
        return rows[known], weights[known]

    def _can_learn(self, rows: Ints) -> bool:
        return len(rows) > 0 and len(self._data.attributes) > 1


def member_of(base: Learner, state: Ints, line: Line) -> Learner:
    return reseeded(base, state) if base.takes_seed(line) else base


def first_instability(members: Iterable[Model], test: Dataset) -> str | None:
    return next(filter(None, (member.instability(test) for member in members)), None)
