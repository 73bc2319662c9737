"""How the lines differ in evaluating."""

from engine.lines import Difference, Line

UNDEFINED_RATES_ARE_ZERO = Difference(
    Line.OLD,
    ("Evaluation",),
    "Precision, recall and F of a class that is never predicted or never occurs are 0, not undefined. "
    "So is the weighted ROC area when only one class is tested.",
)
