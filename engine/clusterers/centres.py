"""The two steps of k-means: instances to their nearest centres, and centres to their instances' middles."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.kernel import kernel
from engine.learners.neighbours.distance import Space, add_axis, scale

BATCH = 256
"""Instances measured together: few enough to stay in the processor's cache."""


def nearest_centres(points: Floats, centres: Floats, space: Space) -> tuple[Ints, Floats]:
    """Each point's nearest centre, and its distance. `points` come from `scaled`."""
    nearest, distances = np.zeros(points.shape[1], np.int64), np.full(points.shape[1], np.inf)
    _assign(points.ravel(), scaled(centres, space), space, nearest, distances)
    return nearest, distances


@kernel
def scaled(values: Floats, space: Space) -> Floats:
    """By axis and row."""
    points = np.empty((len(space.columns), len(values)))
    for axis, column in enumerate(space.columns):
        low, high, wanted = space.low[axis], space.high[axis], space.normalised and not space.nominal[axis]
        for row in range(len(values)):
            points[axis, row] = scale(values[row, column], low, high, wanted)
    return points


@kernel
def _assign(points: Floats, centres: Floats, space: Space, nearest: Ints, distances: Floats) -> None:
    totals = np.empty(BATCH)
    for start in range(0, len(nearest), BATCH):
        count = min(BATCH, len(nearest) - start)
        for centre in range(centres.shape[1]):
            totals.fill(0.0)
            for axis in range(len(centres)):
                add_axis(
                    totals, count, points, axis * len(nearest) + start, centres[axis, centre], space, axis
                )
            for place in range(count):
                distance = np.sqrt(totals[place]) if space.squared else totals[place]
                if distance < distances[start + place]:
                    nearest[start + place], distances[start + place] = centre, distance


def middles(data: Dataset, clusters: Ints, count: int, medians: bool, old: bool) -> Floats:
    """Each cluster's means or medians, and modes. A mode is missing if that is the commonest value."""
    first_cell = np.append(0, np.cumsum(np.maximum(data.label_counts, 1)))

    def weighing(weights: Floats, may_be_missing: bool) -> Floats:
        return _means_and_modes(
            data.values, weights, data.label_counts, first_cell, clusters, count, may_be_missing
        )

    centres = weighing(data.weights, True)
    if old and (data.weights != 1).any():
        modes = np.where(
            np.isnan(weighing(np.ones(len(data)), True)), np.nan, weighing(np.floor(data.weights), False)
        )
        centres = np.where(data.label_counts > 0, modes, centres)
    if medians:
        numeric = np.flatnonzero(data.label_counts == 0)
        for cluster in np.unique(clusters):
            ordered = np.sort(data.values[clusters == cluster][:, numeric], axis=0)
            centres[cluster, numeric] = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return centres


@kernel
def _means_and_modes(
    values: Floats,
    weights: Floats,
    label_counts: Ints,
    first_cell: Ints,
    clusters: Ints,
    count: int,
    may_be_missing: bool,
) -> Floats:
    cells = np.zeros((count, first_cell[-1]))
    known, missing = np.zeros((count, len(label_counts))), np.zeros((count, len(label_counts)))
    for row, cluster in enumerate(clusters):
        weight = weights[row]
        for column, labels in enumerate(label_counts):
            value = values[row, column]
            if np.isnan(value):
                missing[cluster, column] += weight * may_be_missing
            elif labels:
                cells[cluster, first_cell[column] + int(value)] += weight
            else:
                cells[cluster, first_cell[column]] += weight * value
                known[cluster, column] += weight
    centres = np.empty(known.shape)
    for cluster in range(count):
        for column, labels in enumerate(label_counts):
            first, mode = first_cell[column], 0
            for label in range(labels):
                if cells[cluster, first + label] > cells[cluster, first + mode]:
                    mode = label
            if labels:
                centres[cluster, column] = (
                    np.nan if missing[cluster, column] > cells[cluster, first + mode] else mode
                )
            else:
                centres[cluster, column] = cells[cluster, first] / known[cluster, column]
    return centres
