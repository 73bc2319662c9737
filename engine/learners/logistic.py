"""Multinomial logistic regression with a ridge (le Cessie and van Houwelingen, 1992)."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Json
from engine.data.dataset import Dataset
from engine.learners.base import Learner, Model
from engine.learners.linear.encoding import Encoding, encode, inputs
from engine.learners.linear.multinomial import Sample, fit_multinomial, probabilities
from engine.learners.linear.reporting import by_name
from engine.learners.linear.rounding import nudged
from engine.lines import Line
from engine.printing import java_text, printed
from engine.schemes.base import option

FILTERS = ("ReplaceMissingValues", "RemoveUseless", "NominalToBinary")


@dataclass(frozen=True, kw_only=True)
class Logistic(Learner):
    """Class probabilities whose log-odds are a weighted sum of the attributes."""

    weka_name = "weka.classifiers.functions.Logistic"

    unstandardised: bool = option("-S", False, "Don't standardise the attributes before fitting.")
    ridge: float = option("-R", 1e-8, "Larger values shrink the coefficients more.", least=0)
    iterations: int = option("-M", -1, "The most iterations, or -1 to run until it settles.", least=-1, most=100_000)
    places: int = option("-num-decimal-places", 4, "Decimal places in the model's text.", least=0, most=10)

    def learn(self, data: Dataset, line: Line) -> Model:
        encoding, data = encode("Logistic", data, FILTERS, line)
        sample = Sample(inputs(data), data.targets.astype(np.int64), data.weights, data.class_count)
        return LogisticModel(self, encoding, data.class_attribute.labels, sample, self.coefficients(sample))

    def coefficients(self, sample: Sample) -> Floats:
        return fit_multinomial(sample, float(self.ridge), self.iterations, not self.unstandardised)


@dataclass(frozen=True)
class LogisticModel(Model):
    scheme: Logistic
    encoding: Encoding
    labels: tuple[str, ...]
    sample: Sample
    coefficients: Floats

    def predict(self, data: Dataset) -> Floats:
        return probabilities(self.coefficients, self.encoding.apply(data))

    def describe(self) -> str:
        names, places, labels = self.encoding.names, self.scheme.places, self.labels[:-1]
        weights = [[printed(value, places) for value in row] for row in self.coefficients.T.tolist()]
        odds = [
            [java_text(value) if value > 1e10 else printed(value, places) for value in row]
            for row in self._odds_ratios().T.tolist()
        ]
        margin = max(map(len, [*names, "Intercept"])) + 2
        width = max(len(cell) for row in [["Class"], labels, *weights, *odds] for cell in row) + 2
        heading = f"{'Class':>{margin + width}}\n{'Variable':<{margin}}{''.join(each.rjust(width) for each in labels)}\n"
        heading += "=" * (margin + width * len(labels)) + "\n"

        def table(rows: list[list[str]]) -> str:
            return heading + "".join(
                f"{name:<{margin}}{''.join(cell.rjust(width) for cell in row)}\n"
                for name, row in zip([*names, "Intercept"], rows, strict=False)
            )

        title = f"Logistic Regression with ridge parameter of {java_text(self.scheme.ridge)}"
        return f"{title}\nCoefficients...\n{table(weights)}\n\nOdds Ratios...\n{table(odds)}"

    def facts(self) -> Json:
        """`coefficients` and `odds_ratios` are those of the first class."""
        names = self.encoding.names
        by_class = {label: by_name(names, row) for label, row in zip(self.labels, self.coefficients, strict=False)}
        odds = dict(zip(names, self._odds_ratios()[:1].ravel().tolist(), strict=False))
        return {"coefficients": by_class.get(self.labels[0], {}), "coefficients_by_class": by_class, "odds_ratios": odds}

    def _odds_ratios(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.coefficients[:, :-1])
