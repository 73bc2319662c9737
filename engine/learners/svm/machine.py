"""One trained machine, which tells two classes apart. Its output is positive for the second."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import EngineError
from engine.learners.linear.least_squares import apply_linear
from engine.learners.svm.gram import weighted_sums
from engine.learners.svm.training import Settings, train
from engine.lines import Line
from engine.printing import padded, printed


@dataclass(frozen=True)
class Machine:
    settings: Settings
    points: Floats
    coefficients: Floats
    """Each training point's multiplier, with its class's sign."""
    support: Ints
    """A curved machine's support vectors, in the order in which they are summed."""
    plane: Floats
    """A linear machine's weights, and last, for any machine, the constant term."""

    def outputs(self, points: Floats) -> Floats:
        if self.settings.linear:
            outputs = np.empty(len(points))
            apply_linear(np.ascontiguousarray(points.T), self.plane, outputs)
            return outputs
        vectors, coefficients = self.points[self.support], self.coefficients[self.support]
        return weighted_sums(self.settings.formula, vectors, coefficients, points) + float(self.plane[-1])

    @property
    def support_count(self) -> int:
        return int(np.count_nonzero(self.coefficients))

    def describe(self, names: list[str], line: Line) -> str:
        constant = float(self.plane[-1])
        last = (
            f" {'-' if constant < 0 else '+'} {padded(-constant if constant < 0 else constant, 12, 4, line)}"
        )
        if self.settings.linear:
            terms = [
                f"{padded(weight, 12, 4, line)} * {name}\n"
                for weight, name in zip(self.plane[:-1].tolist(), names, strict=True)
                if weight != 0
            ]
            heading = "BinarySMO\n\nMachine linear: showing attribute weights, not support vectors.\n\n"
            return heading + "   " * bool(terms) + " + ".join(terms) + last
        support = np.flatnonzero(self.coefficients)
        # Scaled values repeat, and printing them is most of the work.
        values, places = np.unique(self.points[support], return_inverse=True)
        cells = np.array([f"{printed(value, 6, line)} " for value in values.tolist()], object)[
            places
        ].tolist()
        text = "".join(
            f" {'+' if weight > 0 else '-'} {padded(abs(weight), 12, 4, line)} * <{''.join(row)}> * X]\n"
            for weight, row in zip(self.coefficients[support].tolist(), cells, strict=True)
        )
        text = text[3:] if text.startswith(" +") else text
        return f"BinarySMO\n\n{text}{last}\n\nNumber of support vectors: {len(support)}"


def trained(points: Floats, signs: Floats, caps: Floats, settings: Settings) -> Machine:
    if abs(signs.sum()) == len(signs):
        constant = np.append(np.zeros(points.shape[1]), signs[:1].sum())
        return Machine(settings, points, np.zeros(len(signs)), np.empty(0, np.int64), constant)
    alphas, support, plane, threshold = train(points, signs, caps, settings)
    if not np.isfinite(threshold):
        raise EngineError("SMO did not settle on this data. Normalise the attributes (-N 0), or lower -C.")
    return Machine(settings, points, signs * alphas, support[::-1], np.append(plane, -threshold))
