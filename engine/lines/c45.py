"""How the lines differ in J48, PART, OneR and JRip."""

from engine.lines import Difference, Line

TOLERANT_THRESHOLDS = Difference(
    Line.OLD, ("J48", "PART"), "A value up to 0.000001 above a threshold counts as being at the threshold."
)
TIDY_RULES = Difference(Line.CURRENT, ("JRip",), "A bound that a later one makes needless is not printed.")
NEAR_VALUES_COUNT_ONCE = Difference(
    Line.OLD, ("JRip",), "Values within 0.000001 count as one when rules are charged for their length."
)
