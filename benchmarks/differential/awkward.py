"""Small generated datasets full of what trips an algorithm up. A name holds the seed of its content."""

import re
from collections.abc import Callable
from random import Random

NAME = re.compile(r"awkward-(nominal|numeric|categorical)-(\d+)(-test)?\.arff")
"""The class is nominal or numeric; "categorical" makes every attribute nominal."""

Column = tuple[str, Callable[[Random, float], str]]
"""An ARFF type, and how to draw a value for an instance whose hidden score is from 0 to 1."""


def awkward_arff(kind: str, seed: int, test: bool = False) -> str:
    """Ties, missing values and classes, weights, unused labels, constant columns and tiny classes."""
    plan = Random(f"{kind} {seed}")
    size = plan.choice([12, 20, 35, 60, 100, 150, 250])
    nominal_share = 1 if kind == "categorical" else plan.choice([0, 0.3, 0.5, 0.8])
    columns = [
        (_nominal if plan.random() < nominal_share else _numeric)(plan) for _ in range(plan.randint(1, 7))
    ]
    gaps = plan.choice([0, 0, 0.05, 0.3])
    missing = [1 if plan.random() < 0.02 else gaps * plan.choice([0, 1, 1]) for _ in columns]
    columns.append(_numeric(plan, "class") if kind == "numeric" else _nominal(plan, "class"))
    missing.append(plan.choice([0, 0, 0, 0.05]))
    weights = plan.choice([None] * 6 + [(1, 2, 3), (0.25, 0.5, 1, 1.7, 3.1)])

    names = [*(f"a{place}" for place in range(1, len(columns))), "class"]
    lines = [
        "@relation awkward",
        *(f"@attribute {n} {c[0]}" for n, c in zip(names, columns, strict=True)),
        "@data",
    ]
    draws = Random(f"{kind} {seed} {test}")
    for _ in range(size):
        score = draws.random()
        cells = [
            "?" if draws.random() < rate else draw(draws, score)
            for (_, draw), rate in zip(columns, missing, strict=True)
        ]
        lines.append(",".join([*cells, f"{{{draws.choice(weights)}}}"] if weights else cells))
    return "\n".join(lines) + "\n"


def _nominal(plan: Random, role: str = "attribute") -> Column:
    used = plan.choice([2, 2, 3, 4, 6] if role == "class" else [1, 2, 2, 2, 3, 3, 4, 7])
    labels = [f"{role[0]}{place}" for place in range(used + plan.choice([0, 0, 0, 1]))]
    order = plan.sample(labels, used)
    noise, skew = plan.choice([0.05, 0.2, 0.5 if role == "class" else 1]), plan.choice([1, 1, 3])

    def draw(draws: Random, score: float) -> str:
        return order[int((draws.random() if draws.random() < noise else score) ** skew * used)]

    return f"{{{','.join(labels)}}}", draw


def _numeric(plan: Random, role: str = "attribute") -> Column:
    constant = role != "class" and plan.random() < 0.07
    scale = 0 if constant else plan.choice([1, 3, 10, -10, 1000])
    offset, places, noise = (
        plan.choice([0, 0, -2, 50]),
        plan.choice([0, 1, 1, 4]),
        plan.choice([0.05, 0.3, 1]),
    )
    return "numeric", lambda draws, score: f"{offset + scale * (score + draws.gauss(0, noise)):.{places}f}"
