"""Cost matrices: a row for each actual class and a column for each predicted one."""

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Attribute
from engine.errors import EngineError
from engine.printing import shortest_text


def parse_costs(text: str) -> Floats:
    """Read a matrix written as Weka writes it: `[0 1; 5 0]`."""
    rows = [row.replace(",", " ").split() for row in text.strip().strip("[]").split(";") if row.strip()]
    if not rows or any(len(row) != len(rows) for row in rows):
        raise EngineError("A cost matrix needs as many rows as columns, as in [0 1; 5 0].")
    try:
        costs = np.array([[float(cell) for cell in row] for row in rows])
    except ValueError:
        raise EngineError("A cost matrix holds only numbers, as in [0 1; 5 0].") from None
    if not np.isfinite(costs).all():
        raise EngineError("Every cost must be a finite number.")
    return costs


def costs_for(text: str, target: Attribute) -> Floats:
    costs = parse_costs(text)
    if not target.is_nominal:
        raise EngineError(f"A cost matrix needs a nominal class, and {target.name!r} is {target.type}.")
    if len(costs) != len(target.labels):
        raise EngineError(
            f"The cost matrix has {len(costs)} rows, but {target.name!r} has {len(target.labels)} labels."
        )
    return costs


def costs_text(costs: Floats) -> str:
    rows = (" ".join(map(shortest_text, row)) for row in costs.tolist())
    return f"[{'; '.join(rows)}]"
