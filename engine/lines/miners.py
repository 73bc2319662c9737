"""Where the lines differ in NaiveBayes, attribute selection, clustering and association rules."""

from engine.lines import Difference, Line

UNSCALED_KERNELS = Difference(
    Line.OLD,
    ("NaiveBayes",),
    "With -K, a class's kernels are summed but not divided by their weight, which favours large classes.",
)
SEPERATE = Difference(
    Line.OLD, ("InfoGainAttributeEval", "GainRatioAttributeEval"), 'With -M, the report says "seperate".'
)
UNWEIGHTED_SELECTION = Difference(
    Line.OLD, ("GainRatioAttributeEval", "CfsSubsetEval"), "Labels are counted without the instances' weights."
)
OLD_K_MEANS = Difference(
    Line.OLD,
    ("SimpleKMeans",),
    "Sizes and the squared error ignore weights, the error is measured before the centres' last move, "
    "and the starting points aren't printed.",
)
OLD_APRIORI = Difference(
    Line.OLD,
    ("Apriori",),
    "Scores that differ only by rounding tie, and rules ranked by confidence show no other measure.",
)
