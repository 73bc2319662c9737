"""Where the two lines differ in regression and support vector machines."""

from engine.lines import Difference, Line

REGRESSION_BY_LU = Difference(
    Line.OLD,
    ("LinearRegression", "M5P"),
    "Takes variances from sums of squares and solves by LU, not Cholesky, decomposition. "
    "The rounding can keep a different one of two collinear attributes.",
)
FINE_MODEL_TREE_SPLITS = Difference(
    Line.OLD, ("M5P",), "Splits between values as little as 1e-10 apart, not 1e-6."
)
OLD_RBF = Difference(Line.OLD, ("SMO",), "Words the RBF kernel's formula differently.")
LIKELIHOOD_OVERFLOWS = Difference(
    Line.OLD,
    ("Logistic",),
    "Halves a step that takes the odds on the last class past the largest float. The search takes another "
    "path, which shows with -M and on separable data.",
)
CALIBRATION_HEADING = Difference(Line.CURRENT, ("SMO",), "Prints a heading above each calibration model.")
CURVED_LOWER_ORDER = Difference(
    Line.CURRENT,
    ("SMO",),
    "With PolyKernel's -L and an exponent of 1, keeps support vectors, not attribute weights.",
)
REGRESSIONS_TAKE_WEIGHTS = Difference(
    Line.CURRENT,
    ("ClassificationViaRegression",),
    "Ensembles pass it instance weights, where the old line resamples.",
)
SLIPPED_COEFFICIENTS = Difference(
    Line.CURRENT,
    ("M5P",),
    "A fault in Weka, kept so that keys match: where a subtree tests every attribute, each attribute after "
    "the class gets the coefficient of the one before it. Moving the class to the end avoids it.",
)
