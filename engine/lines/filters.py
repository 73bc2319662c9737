"""Where the two lines filter differently."""

from engine.lines import Difference, Line

RUNNING_VARIANCE = Difference(
    Line.CURRENT, ("Standardize",), "The variance comes from a running update, not from a sum of squares."
)
NAMED_INDICATOR = Difference(
    Line.CURRENT,
    ("NominalToBinary",),
    "A two-valued attribute is renamed after its second label: windy=FALSE.",
)
SHUFFLED_SAMPLE = Difference(
    Line.CURRENT,
    ("Resample",),
    "A sample without replacement is drawn by a partial shuffle and left unsorted.",
)
