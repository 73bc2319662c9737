from dataclasses import dataclass, fields

from engine.learners.forests.bags import Bagged, BagOptions, Bags
from engine.learners.forests.training import MOST_MEMBERS
from engine.learners.random_tree import RandomTree, RandomTreeOptions
from engine.lines import Line
from engine.lines.forests import ENSEMBLES_PRINT_A_SUMMARY, FORESTS_WEIGH_COPIES
from engine.schemes.base import option


@dataclass(frozen=True, kw_only=True)
class RandomForest(RandomTreeOptions, BagOptions):
    """Bagged random trees, as in Breiman's random forests (2001)."""

    weka_name = "weka.classifiers.trees.RandomForest"
    fixed = RandomTree.fixed

    trees: int = option("-I", 100, "The number of trees.", least=1, most=MOST_MEMBERS)

    def bags(self, line: Line) -> Bags:
        tree = RandomTree(**{field.name: getattr(self, field.name) for field in fields(RandomTreeOptions)})
        weigh_copies, estimated = (
            FORESTS_WEIGH_COPIES.on(line),
            self.out_of_bag or not ENSEMBLES_PRINT_A_SUMMARY.on(line),
        )
        return Bags(
            tree, self.trees, self.bag_percent, self.seed, weigh_copies, self.print_members, estimated, line
        )

    def text(self, model: Bagged) -> str:
        if ENSEMBLES_PRINT_A_SUMMARY.on(model.bags.line):
            return "RandomForest\n\n" + self.summary(model, " -do-not-check-capabilities")
        depth = f"Max. depth of trees: {self.max_depth}\n" if self.max_depth else ""
        features = self.features_for(model.data)
        return (
            f"Random forest of {self.trees} trees, each constructed while considering "
            f"{features} random feature{'s' * (features > 1)}.\n{model.error_line().rstrip()}\n{depth}\n"
        )
