"""Minimise the logistic loss by BFGS.

Newton's method would reach the optimum sooner. But where classes are separable the optimum is far
away and Weka stops short of it, so its figures can be had only by taking the same path.
"""

import math

import numpy as np

from engine.arrays import Floats
from engine.kernel import fused, kernel
from engine.learners.linear.likelihood import Likelihood, loss_and_gradient
from engine.learners.linear.line_search import NEGLIGIBLE, Ray, relative_size, search_line
from engine.learners.linear.planes import dot


@kernel
def minimise(problem: Likelihood, point: Floats, iterations: int, wobble: Floats) -> int:
    """Improve `point` in place. Returns the iterations finished: all of them, unless it converged.

    `wobble` is a cycle of factors near 1, with which to stand in for rounding in the estimate of curvature.
    """
    size = len(point)
    ray = Ray(np.empty(size), np.empty(size), point, np.empty(size))
    move, change = np.empty(size), np.empty(size)
    # The inverse Hessian is never formed: it is the identity plus two outer products an iteration.
    moves, images = np.empty((iterations, size)), np.empty((iterations, size))
    updates = 0
    loss = loss_and_gradient(problem, point, ray.gradient, math.inf)
    reach = 100 * max(math.sqrt(dot(ray.gradient, ray.gradient)), size)
    for iteration in range(iterations):
        _times_inverse(moves, images, updates, ray.gradient, ray.direction)
        for place in range(size):
            ray.direction[place] = -ray.direction[place]
            ray.origin[place], change[place] = point[place], ray.gradient[place]
        loss = search_line(problem, ray, loss, reach)
        for place in range(size):
            move[place] = point[place] - ray.origin[place]
            change[place] = (ray.gradient[place] - change[place]) * wobble[
                (iteration * size + place) % len(wobble)
            ]
        curvature = dot(move, change)
        if relative_size(move, point) < NEGLIGIBLE or abs(curvature) < NEGLIGIBLE or _is_level(ray, loss):
            return iteration
        if curvature >= NEGLIGIBLE * math.sqrt(dot(move, move) * dot(change, change)):
            image = images[updates]
            _times_inverse(moves, images, updates, change, image)
            stretch = 0.5 * (1 + dot(change, image) / curvature)
            for place in range(size):
                moves[updates, place] = move[place]
                image[place] = (stretch * move[place] - image[place]) / curvature
            updates += 1
    return iterations


@fused
def _times_inverse(moves: Floats, images: Floats, updates: int, vector: Floats, result: Floats) -> None:
    for place in range(len(vector)):
        result[place] = vector[place]
    for update in range(updates):
        along_move = along_image = 0.0
        for place in range(len(vector)):
            along_move += moves[update, place] * vector[place]
            along_image += images[update, place] * vector[place]
        for place in range(len(vector)):
            result[place] += along_move * images[update, place] + along_image * moves[update, place]


@fused
def _is_level(ray: Ray, loss: float) -> bool:
    steepest = 0.0
    for place in range(len(ray.gradient)):
        steepest = max(steepest, abs(ray.gradient[place]) * max(abs(ray.direction[place]), 1.0))
    return steepest < NEGLIGIBLE * max(abs(loss), 1.0)
