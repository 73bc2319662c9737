"""One attribute's values, in bars stacked by class."""

import math

import numpy as np

from engine.arrays import Floats, Ints, Json
from engine.data.dataset import Dataset
from engine.plots.columns import axis, class_groups, plottable, short

MAX_BARS = 40
MAX_CLASSES = 30


def histogram(data: Dataset, attribute: str) -> Json:
    """`counts` has a row for each bar and a column for each class. Numeric bars lie between `edges`."""
    column = plottable(data, attribute)
    known = np.isfinite(data.values[:, column])
    values = data.values[known, column]
    groups = class_groups(
        data if data.class_index is None or data.class_count <= MAX_CLASSES else data.with_class(None)
    )
    x = axis(data.attributes[column])
    if data.attributes[column].is_nominal:
        x["labels"], bars = _commonest(x["labels"], values.astype(np.int64))
        names = x["labels"]
    else:
        edges = _edges(values)
        bars = np.searchsorted(edges[1:-1], values, side="right")
        x["edges"] = edges.tolist()
        names = [f"{short(edges[bar])} to {short(edges[bar + 1])}" for bar in range(len(edges) - 1)]
    width = len(groups.names)
    counts = np.bincount(bars * width + groups.codes[known], minlength=len(names) * width)
    counts = counts.reshape(len(names), width)
    totals = ", ".join(f"{name}: {count:,}" for name, count in zip(names, counts.sum(axis=1), strict=True))
    return {
        "kind": "histogram",
        "x": x,
        "classes": groups.names,
        "bars": names,
        "counts": counts.tolist(),
        "note": "" if known.all() else f"Left out for a missing value: {len(data) - len(values):,}.",
        "summary": f"Histogram of {attribute}. {totals}.",
    }


def _commonest(labels: list[str], values: Ints) -> tuple[list[str], Ints]:
    """Past the most bars that fit, the rarer labels share the last."""
    if len(labels) <= MAX_BARS:
        return labels, values
    kept = np.argsort(-np.bincount(values, minlength=len(labels)), kind="stable")[: MAX_BARS - 1]
    bars = np.full(len(labels), len(kept))
    bars[kept] = np.arange(len(kept))
    return [*(labels[label] for label in kept), f"{len(labels) - len(kept):,} others"], bars[values]


def _edges(values: Floats) -> Floats:
    """Round edges, about as many as Rice's rule asks for."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    wanted = min(MAX_BARS / 2, 2 * len(values) ** (1 / 3))
    if high - low <= 1e-12 * max(abs(low), 1e-280):
        half = max(0.5, abs(low) * 1e-6)
        return np.array([low - half, high + half])
    rough = high / wanted - low / wanted
    power = math.floor(math.log10(rough))
    step = min((1, 2, 5, 10), key=lambda each: abs(math.log(each * 10.0**power / rough)))
    if power < 0 and (values == np.floor(values)).all():
        step, power = 1, 0
    width = step * 10.0**power
    # Read from decimal text, an edge is the very number that a file's "0.3" is.
    first, last = math.floor(low / width) - 1, math.floor(high / width) + 2
    edges = np.array([float(f"{place * step}e{power}") for place in range(first, last + 1)])
    start, stop = np.searchsorted(edges, [low, high], side="right")
    return edges[start - 1 : stop + 1]
