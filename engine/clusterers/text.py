"""Cluster centres as text."""

import math

from engine.arrays import Floats
from engine.data.dataset import Attribute, Dataset
from engine.printing import printed


def starting_points(data: Dataset, starts: Floats) -> str:
    rows = [
        ",".join(_cell(value, each, 6, "?") for value, each in zip(row, data.attributes, strict=True))
        for row in starts.tolist()
    ]
    return "\n\nInitial starting points (random):\n\n" + "".join(f"Cluster {n}: {row}\n" for n, row in enumerate(rows))


def centroid_table(data: Dataset, centres: Floats, sizes: Floats, old: bool) -> str:
    """`centres` begins with that of all the data."""
    totals = [f"({int(size) if old else size})" for size in (sum(sizes.tolist()), *sizes.tolist())]
    rows = [
        (attribute.name, [_cell(value, attribute, 4, "missing") for value in column])
        for attribute, column in zip(data.attributes, centres.T.tolist(), strict=True)
    ]
    labels = [label for attribute in data.attributes for label in attribute.labels]
    width = max(map(len, ["Full Data ", *labels, *totals, *(cell for _, row in rows for cell in row)]))
    margin = max(len(name) + 2 for name in ["Attribute", *(name for name, _ in rows)])

    def line(name: str, cells: list[str]) -> str:
        return name.ljust(margin) + "".join(cell.rjust(width + 1) for cell in cells)

    lines = [
        "\n\nCluster centroids:" if old else "\n\nFinal cluster centroids:",
        line("", ["", "Cluster#"]),
        line("Attribute", ["Full Data", *map(str, range(len(sizes)))]),
        line("", totals),
        "=" * (margin + len(centres) * (width + 1)),
        *(line(name, row) for name, row in rows),
    ]
    return "\n".join(lines) + "\n\n\n"


def _cell(value: float, attribute: Attribute, places: int, missing: str) -> str:
    if math.isnan(value):
        return missing
    return attribute.labels[int(value)] if attribute.labels else printed(value, places)
