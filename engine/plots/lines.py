"""Line plots: a measure as one setting changes, and ROC curves."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Json
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.plots.columns import short

MAX_CURVE_POINTS = 400
MAX_CURVES = 30

Runs = Mapping[Any, Sequence[float | None]]
"""Results by setting. The settings are all numbers, or all names."""


def sweep(x_title: str, y_title: str, series: Mapping[str, Runs]) -> Json:
    """Each series maps a setting to its runs' results, and is drawn as their mean and sample deviation."""
    settings = list(dict.fromkeys(setting for runs in series.values() for setting in runs))
    named = any(isinstance(setting, str) for setting in settings)
    places = {setting: place if named else setting for place, setting in enumerate(settings)}
    drawn, told = [], []
    for name, runs in series.items():
        points = []
        for setting, results in sorted(runs.items(), key=lambda run: places[run[0]]):
            if known := [result for result in results if result is not None and math.isfinite(result)]:
                spread = statistics.stdev(known) if len(known) > 1 else 0
                points.append((places[setting], statistics.fmean(known), spread, setting))
        drawn.append({"name": name, "points": [list(point[:3]) for point in points]})
        told.append(
            f"{name}: " + ", ".join(f"{short(mean)} at {setting}" for _, mean, _, setting in points) + "."
        )
    spread_shown = any(point[2] for each in drawn for point in each["points"])
    return {
        "kind": "lines",
        "x": {"title": x_title} | ({"labels": [str(setting) for setting in settings]} if named else {}),
        "y": {"title": y_title},
        "series": drawn,
        "note": "Means of repeated runs, with one standard deviation either side." if spread_shown else "",
        "summary": " ".join([f"{y_title} against {x_title}.", *told]),
    }


def roc(data: Dataset, predictions: Floats) -> Json:
    """Each class against the rest, which as in the ROC area take in those with no class.

    `predictions` has a row for each instance.
    """
    if not data.class_attribute.is_nominal:
        raise EngineError("An ROC curve needs a nominal class.")
    series = []
    for code, label in enumerate(data.class_attribute.labels[:MAX_CURVES]):
        curve = _curve(predictions[:, code], data.targets == code, data.weights)
        if curve is not None:
            area = np.trapezoid(curve[:, 1], curve[:, 0])
            kept = np.linspace(0, len(curve) - 1, min(len(curve), MAX_CURVE_POINTS)).round().astype(int)
            series.append(
                {"name": f"{label} (area {area:.3f})", "code": code, "points": curve[kept].round(4).tolist()}
            )
    return {
        "kind": "lines",
        "x": {"title": "False positive rate", "min": 0, "max": 1},
        "y": {"title": "True positive rate", "min": 0, "max": 1},
        "series": series,
        "curves": True,
        "note": f"The first {MAX_CURVES} classes are shown." if data.class_count > MAX_CURVES else "",
        "summary": f"ROC curves: {', '.join(str(each['name']) for each in series)}.",
    }


def _curve(scores: Floats, positive: Bools, weights: Floats) -> Floats | None:
    """False and true positive rates as the threshold falls, or nothing if either kind is absent."""
    _, steps = np.unique(-scores, return_inverse=True)
    passed = np.column_stack([np.bincount(steps, weights * kind).cumsum() for kind in (~positive, positive)])
    if not len(passed) or not passed[-1].all():
        return None
    return np.vstack([[0, 0], passed / passed[-1]])
