"""An ensemble trains one learner many times on the same data. Some learners can prepare for that once."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.learners.base import Learner, Model
from engine.learners.zero_r import ZeroR
from engine.lines import Line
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


class Trainer:
    """Trains `base`, or a copy with another seed, on any rows of `data` with any weights."""

    def __init__(self, base: Learner, data: Dataset, line: Line) -> None:
        self._data, self._line = data, line
        self._labelled = ~np.isnan(data.targets)
        self._all_labelled = bool(self._labelled.all())
        if isinstance(base, Retrainable):
            self._prepared = base.prepare(data, line)

    def train(self, member: Learner, rows: Ints, weights: Floats) -> Model:
        if isinstance(member, Retrainable):
            if not self._all_labelled:
                known = self._labelled[rows]
                rows, weights = rows[known], weights[known]
            if len(rows) and len(self._data.attributes) > 1:
                return member.learn_rows(self._prepared, rows, weights)
            member = ZeroR()
        return member.fit(self._data.take(rows).with_weights(weights), self._line)


def member_of(base: Learner, state: Ints, line: Line) -> Learner:
    return reseeded(base, state) if base.takes_seed(line) else base


def first_instability(members: Iterable[Model], test: Dataset) -> str | None:
    return next(filter(None, (member.instability(test) for member in members)), None)
