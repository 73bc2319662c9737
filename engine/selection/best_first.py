"""Best-first search through subsets of attributes (Kohavi and John, 1997)."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from engine.data.dataset import Dataset
from engine.filters.ranges import positions
from engine.lines import Line
from engine.printing import padded
from engine.schemes.base import option
from engine.selection.base import Merits, Outcome, Search, Subset

BACKWARD, FORWARD = 0, 1
DIRECTIONS = {BACKWARD: "backward", FORWARD: "forward", 2: "bi-directional"}
WORTH_ADDING = 1e-5
_BEST_FIRST = itemgetter(0)


@dataclass(frozen=True, kw_only=True)
class BestFirst(Search):
    """Adds or drops one attribute at a time, going back to the next best subset when stuck."""

    weka_name = "weka.attributeSelection.BestFirst"
    ranks = False

    start: str = option("-P", "", "The attributes to start from.")
    direction: int = option("-D", FORWARD, "The direction of the search.", choices=DIRECTIONS)
    patience: int = option("-N", 5, "Stop after this many steps without improvement.", least=1)
    memory: int = option(
        "-S", 1, "Subsets remembered for each attribute, when counting evaluations.", least=0
    )

    def search(self, data: Dataset, merits: Merits, line: Line) -> Outcome:
        columns = [column for column in range(len(data.attributes)) if column != data.class_index]
        given = positions(self.start, len(data.attributes)) if self.start else []
        start = tuple(
            columns if self.direction == BACKWARD and not given else sorted(set(given) & set(columns))
        )
        best, best_merit, evaluations = self._climb(start, columns, merits)
        listed = ",".join(str(column + 1) for column in given or start)
        method = [
            "Best first.",
            f"Start set: {listed + ',' * (not given) if listed else 'no attributes'}",
            f"Search direction: {DIRECTIONS[self.direction]}",
            f"Stale search after {self.patience} node expansions",
            f"Total number of subsets evaluated: {evaluations}",
            f"Merit of best subset found: {padded(abs(best_merit), 8, 3, line)}",
        ]
        return Outcome(best, method, {"merit": abs(best_merit), "subsets_evaluated": evaluations})

    def _climb(self, start: Subset, columns: list[int], merits: Merits) -> tuple[Subset, float, int]:
        best, best_merit, waiting, stale = start, merits([start])[0], [(0.0, start)], 0
        # Weka's count of evaluations includes those that it repeats after emptying its full memory.
        remembered, evaluations, since_emptied = {start}, int(bool(start)), 0
        while waiting and stale < self.patience:
            stale += 1
            _, current = waiting.pop(0)
            moves = list(self._moves(current, columns))
            for subset, score in zip(moves, merits(moves), strict=True):
                if subset not in remembered:
                    if since_emptied > self.memory * (len(columns) + 1):
                        remembered, since_emptied = set(), 0
                    remembered.add(subset)
                    evaluations, since_emptied = evaluations + 1, since_emptied + 1
                insort(waiting, (-score, subset), key=_BEST_FIRST)
                del waiting[self.patience :]
                gain = score - best_merit
                grown = len(subset) > len(current)
                if gain > WORTH_ADDING if grown else (gain, len(best)) > (0, len(subset)):
                    best, best_merit, stale = subset, score, 0
        return best, best_merit, evaluations

    def _moves(self, subset: Subset, columns: list[int]) -> Iterator[Subset]:
        if self.direction != BACKWARD:
            yield from (tuple(sorted((*subset, column))) for column in columns if column not in subset)
        if self.direction != FORWARD:
            yield from (subset[:place] + subset[place + 1 :] for place in range(len(subset)))
