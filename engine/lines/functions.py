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
OLD_RBF = Difference(Line.OLD, ("SMO",), "Adds up the RBF kernel's terms in another order, and words it differently.")
CALIBRATION_HEADING = Difference(Line.CURRENT, ("SMO",), "Prints a heading above each calibration model.")
