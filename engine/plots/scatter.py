"""Instances on two attributes, coloured by class."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, Json
from engine.data.dataset import Dataset
from engine.plots.columns import axis, class_groups, numbers, plottable, short


def scatter(data: Dataset, x: str, y: str, *, predictions: Floats | None = None, limit: int = 5000) -> Json:
    """Past `limit`, a fixed random sample. `predictions`, a row for each instance, mark the errors."""
    across, up = plottable(data, x), plottable(data, y)
    placed = np.flatnonzero(np.isfinite(data.values[:, [across, up]]).all(axis=1))
    rows = placed if len(placed) <= limit else np.sort(np.random.default_rng(1).choice(placed, limit, False))
    groups = class_groups(data)
    notes = []
    if len(rows) < len(placed):
        notes.append(f"A random {len(rows):,} of {len(placed):,} instances are shown.")
    if len(placed) < len(data):
        notes.append(f"Left out for a missing value: {len(data) - len(placed):,}.")
    plot: Json = {
        "kind": "scatter",
        "x": axis(data.attributes[across]) | {"values": numbers(data.values[rows, across])},
        "y": axis(data.attributes[up]) | {"values": numbers(data.values[rows, up])},
        "classes": groups.names,
        "codes": groups.codes[rows].tolist(),
        "rows": (rows + 1).tolist(),
    }
    if predictions is not None:
        plot |= _errors(data, predictions, rows)
        marked = "are misclassified" if data.class_attribute.is_nominal else "have the largest errors"
        notes.append(f"The {len(plot['errors']):,} ringed points {marked}.")
    summary = f"Scatter plot of {y} against {x} for {len(rows):,} instances."
    return plot | {"note": " ".join(notes), "summary": " ".join([summary, *notes])}


def _errors(data: Dataset, predictions: Floats, rows: Ints) -> Json:
    """The places among `rows` of the mistakes, and what was predicted for each."""
    targets, predictions = data.targets[rows], predictions[rows]
    if data.class_attribute.is_nominal:
        names = [*data.class_attribute.labels, "unclassified"]
        classified = predictions.any(axis=1)
        chosen = np.where(classified, predictions.argmax(axis=1), len(names) - 1)
        wrong = np.flatnonzero(classified & (chosen != targets) & ~np.isnan(targets))
        return {"errors": wrong.tolist(), "predicted": [names[label] for label in chosen[wrong]]}
    wrong = np.flatnonzero(_worst_tenth(np.abs(predictions[:, 0] - targets)))
    return {"errors": wrong.tolist(), "predicted": [short(value) for value in predictions[wrong, 0]]}


def _worst_tenth(errors: Floats) -> Bools:
    known = errors[np.isfinite(errors)]
    return errors > (np.quantile(known, 0.9) if len(known) else np.inf)
