"""How the lines differ in J48, PART, OneR and JRip."""

from engine.lines import Difference, Line

TOLERANT_THRESHOLDS = Difference(
    Line.OLD, ("J48", "PART"), "A value up to 0.000001 above a threshold counts as being at the threshold."
)
EXACT_THRESHOLD_DIGITS = Difference(
    Line.CURRENT,
    ("J48", "PART", "JRip"),
    "A threshold prints from its exact binary value, and -0 keeps its sign.",
)
