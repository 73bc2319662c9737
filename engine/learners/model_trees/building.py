"""Grow a tree, fit a linear model at each node, prune from the leaves up, and smooth.

`tree.counts[node]` is the node's model: a coefficient for each attribute, then the intercept.
`tree.total[node]` is its number of instances. Children always come later than their parent.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernel import fused, kernel
from engine.learners.linear.least_squares import Recipe, apply_linear, least_squares
from engine.learners.model_trees.splits import best_split, deviation
from engine.learners.trees.flat import AT_MOST, Tree, branch_out, new_tree, tree_with_room
from engine.learners.trees.predict import descend

FLAT = 0.05
"""A node is not split if its class varies by less than this part of the whole data's deviation."""
EXACT = 1e-5
"""Nor is a subtree kept if one model's error is less than this part."""
SMOOTHING = 15.0


class Plan(NamedTuple):
    min_instances: float
    tolerance: float
    pruned: bool
    constant_models: bool
    recipe: Recipe
    slips_from: int
    """Where coefficients slip one place along in a model of every attribute. See `SLIPPED_COEFFICIENTS`."""


@kernel
def build(columns: Floats, weights: Floats, rows: Ints, plan: Plan) -> tuple[Tree, Floats]:
    """The tree, and each node's error as a part of the class's deviation."""
    spread = deviation(columns[-1], rows)
    tree, members = _grow(columns, rows, plan, spread)
    nodes = tree.used[0]
    tested = np.zeros((nodes, len(columns) - 1), np.bool_)
    parameters, errors = np.zeros(nodes, np.int64), np.zeros(nodes)
    # Each row's error under the leaf that now holds it, and under the model last fitted.
    residuals, own = np.empty(len(weights)), np.empty(len(weights))
    for node in range(nodes - 1, -1, -1):
        rows, left = members[node], tree.first_child[node]
        if tree.branches[node] and not plan.constant_models:
            for column in range(tested.shape[1]):
                tested[node, column] = tested[left, column] or tested[left + 1, column]
            tested[node, tree.attribute[node]] = True
        terms = _fit_model(columns, weights, rows, tested[node], plan, tree.counts[node], own)
        error = _root_mean_square(own, weights, rows)
        errors[node] = error / spread
        if tree.branches[node]:
            parameters[node] = parameters[left] + parameters[left + 1] + 1
            expected = error * _optimism(len(rows), terms)
            below = _root_mean_square(residuals, weights, rows) * _optimism(len(rows), parameters[node])
            if not (plan.pruned and (expected <= below or expected < EXACT * spread)):
                continue
        tree.branches[node], parameters[node] = 0, terms
        for row in rows:
            residuals[row] = own[row]
    return tree, errors


@kernel
def _grow(columns: Floats, rows: Ints, plan: Plan, spread: float) -> tuple[Tree, list[Ints]]:
    """The unpruned tree, and the rows at each node."""
    tree, members = new_tree(64, len(columns)), [rows]
    node = -1
    while (node := node + 1) < len(members):
        rows = members[node]
        tree.total[node] = len(rows)
        if len(rows) < max(plan.min_instances, 4) or deviation(columns[-1], rows) < FLAT * spread:
            continue
        split = best_split(columns, rows, plan.tolerance)
        if split.attribute < 0:
            continue
        parted, middle = np.empty(len(rows), np.int64), 0
        for row in rows:
            middle += columns[split.attribute, row] <= split.threshold
        # Halfway between two neighbouring floats can round up to the greater.
        if middle == len(rows):
            continue
        left, right = 0, middle
        for row in rows:
            if columns[split.attribute, row] <= split.threshold:
                parted[left], left = row, left + 1
            else:
                parted[right], right = row, right + 1
        members.append(parted[:middle])
        members.append(parted[middle:])
        tree = tree_with_room(tree, 2)
        branch_out(tree, node, split.attribute, AT_MOST, split.threshold, 2)
    return tree, members


@kernel
def _fit_model(
    columns: Floats, weights: Floats, rows: Ints, allowed: Bools, plan: Plan, model: Floats, residuals: Floats
) -> int:
    """Fill `model` and `residuals` by regression on the allowed attributes. Returns the number of terms."""
    chosen, width = np.empty(len(columns), np.int64), 0
    for column in range(len(columns)):
        chosen[width] = column
        width += column == len(allowed) or allowed[column]
    subset, subset_weights = np.empty((width, len(rows))), np.empty(len(rows))
    for place in range(len(rows)):
        subset_weights[place] = weights[rows[place]]
        for column in range(width):
            subset[column, place] = columns[chosen[column], rows[place]]
    coefficients, _ = least_squares(subset, subset_weights, plan.recipe)
    if width == len(columns):
        for column in range(width - 2, plan.slips_from - 1, -1):
            coefficients[column] = coefficients[column - 1] if column > plan.slips_from else 0.0
    terms = 0
    for column in range(width):
        model[chosen[column]] = coefficients[column]
        terms += column == width - 1 or coefficients[column] != 0
    fitted = np.empty(len(rows))
    apply_linear(subset, coefficients, fitted)
    for place in range(len(rows)):
        residuals[rows[place]] = fitted[place] - subset[width - 1, place]
    return terms


@fused
def _root_mean_square(residuals: Floats, weights: Floats, rows: Ints) -> float:
    squares = total = 0.0
    for row in rows:
        squares += weights[row] * residuals[row] * residuals[row]
        total += weights[row]
    return math.sqrt(squares / total)


@fused
def _optimism(instances: int, parameters: int) -> float:
    """How much the error on fresh data is expected to exceed that on the training data."""
    return (instances + 2 * parameters) / (instances - parameters) if instances > parameters else 10.0


@kernel
def smooth(tree: Tree) -> None:
    """Blend into each leaf's model those of the nodes above it, the more so the fewer its instances."""
    parents = np.zeros(tree.used[0], np.int64)
    models = tree.counts
    for node in range(tree.used[0]):
        if tree.branches[node]:
            parents[tree.first_child[node]] = parents[tree.first_child[node] + 1] = node
            continue
        below = node
        while below > 0:
            size, above = tree.total[below], parents[below]
            for column in range(models.shape[1]):
                models[node, column] = models[node, column] * size / (size + SMOOTHING)
                models[node, column] += SMOOTHING * models[above, column] / (size + SMOOTHING)
            below = above


@kernel
def predict_by_leaves(tree: Tree, values: Floats) -> Floats:
    """`values` has a row for each instance, with no class and nothing missing."""
    size, width = values.shape
    predictions = np.zeros((size, 1))
    for row in range(size):
        leaf = descend(tree, 0, values, row)
        for column in range(width):
            predictions[row, 0] += tree.counts[leaf, column] * values[row, column]
        predictions[row, 0] += tree.counts[leaf, width]
    return predictions
