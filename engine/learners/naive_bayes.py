"""Naive Bayes (John and Langley, 1995)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.errors import SchemeError
from engine.filters.supervised_discretize import SupervisedDiscretize
from engine.learners.base import Learner, Model
from engine.learners.bayes.estimates import (
    NO_KERNELS,
    Estimates,
    Kernels,
    estimate,
    in_wekas_order,
    place_kernels,
)
from engine.learners.bayes.likelihood import multiply_likelihoods
from engine.learners.bayes.text import describe
from engine.lines import Line
from engine.lines.miners import DENSITIES
from engine.schemes.base import option
from engine.schemes.parse import parse_scheme

FEW_VALUES = 4000
"""In data this small, classes often tie, so it pays to round sums just as Weka does."""


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    """Bayes's rule, treating the attributes as independent within each class."""

    weka_name = "weka.classifiers.bayes.NaiveBayes"

    kernels: bool = option("-K", False, "Give numeric attributes a kernel density, not one normal curve.")
    discretize: bool = option("-D", False, "Cut numeric attributes into intervals by their class.")

    def __post_init__(self) -> None:
        if self.kernels and self.discretize:
            raise SchemeError("NaiveBayes takes -K or -D, not both.")

    def learn(self, data: Dataset, line: Line) -> Model:
        data, prepare = data.labelled(), None
        if self.discretize:
            binning: SupervisedDiscretize = parse_scheme(SupervisedDiscretize.weka_name, SupervisedDiscretize)
            data, prepare = binning.fit(data, line)
        elif self.kernels or data.values.size <= FEW_VALUES or (np.rint(data.weights) != data.weights).any():
            data = in_wekas_order(data)
        estimates = estimate(data)
        kernels = place_kernels(data, estimates) if self.kernels else NO_KERNELS
        return Probabilities(data, estimates, kernels, prepare, line)


@dataclass(frozen=True)
class Probabilities(Model):
    training: Dataset
    estimates: Estimates
    kernels: Kernels
    prepare: Callable[[Dataset], Dataset] | None
    line: Line

    @property
    def priors(self) -> Floats:
        first = self.estimates.first_label[self.training.class_column]
        counts = self.estimates.counts[first : first + self.training.class_count].diagonal()
        return counts / float(counts.sum())

    def predict(self, data: Dataset) -> Floats:
        values = (self.prepare(data) if self.prepare else data).values
        products = np.empty((len(data), self.training.class_count))
        products[:] = self.priors
        densities = DENSITIES.on(self.line)
        multiply_likelihoods(
            values, self.training.class_column, self.estimates, self.kernels, densities, products
        )
        return products

    def describe(self) -> str:
        return describe(self.training, self.priors, self.estimates, self.kernels, self.line)
