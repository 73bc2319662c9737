"""The shell commands that repeat an experiment, in Weka and in Tenfold."""

import shlex
from typing import NamedTuple

import msgspec

from engine.associations.base import Associator
from engine.evaluation.costs import parse_costs
from engine.experiment import normalised, prepared
from engine.learners.base import Learner
from engine.printing import shortest_text
from engine.schemes.parse import parse_scheme
from engine.schemes.words import split_words
from engine.schemes.write import weka_string, weka_words
from engine.selection.base import Evaluator
from engine.spec import Datasets, Experiment, Testing

JAVA = ("java", "-cp", "weka.jar")


class CommandLines(NamedTuple):
    weka: str | None
    """None if the experiment edits its data, which Weka's command line can't do."""
    tenfold: str


def command_lines(experiment: Experiment, datasets: Datasets) -> CommandLines:
    """The data is needed only if a class is named, since Weka takes it by position."""
    experiment = normalised(experiment)
    if experiment.edits:
        line = shlex.quote(msgspec.json.encode(experiment).decode())
        return CommandLines(None, f"printf '%s\\n' {line} | tenfold experiment --data .")
    target = []
    if experiment.class_name and not isinstance(parse_scheme(experiment.scheme), Associator):
        target = ["-c", str(prepared(experiment, datasets).class_column + 1)]
    return CommandLines(_weka(experiment, target), _tenfold(experiment, target))


def _tenfold(experiment: Experiment, target: list[str]) -> str:
    name, *options = split_words(experiment.scheme)
    words = ["tenfold", "run", name, "-t", experiment.dataset, *target]
    words += _test_flags(experiment.test, experiment.test.dataset)
    words += [word for text in experiment.filters for word in ("--filter", text)]
    line = experiment.weka if experiment.weka != "3.8" else None
    for flag, value in {"--search": experiment.search, "--costs": experiment.costs, "--weka": line}.items():
        words += [flag, value] if value else []
    return shlex.join([*words, *options])


def _weka(experiment: Experiment, target: list[str]) -> str:
    line, train, test = experiment.weka, experiment.dataset, experiment.test.dataset
    commands = []
    for number, text in enumerate(experiment.filters, 1):
        name, *options = weka_words(parse_scheme(text), line)
        files = ["-i", train, "-o", train := f"filtered-{number}.arff"]
        if test:
            files += ["-b", "-r", test, "-s", test := f"filtered-{number}-test.arff"]
        commands.append(shlex.join([*JAVA, name, *files, "-c", "last", *options]))
    scheme = parse_scheme(experiment.scheme)
    name, *options = weka_words(scheme, line)
    if isinstance(scheme, Evaluator):
        search = parse_scheme(experiment.search or ("Ranker" if scheme.ranks else "BestFirst"))
        flags = ["-i", train, "-s", weka_string(search, line)]
    else:
        flags = ["-t", train, *(_test_flags(experiment.test, test) if isinstance(scheme, Learner) else [])]
    if experiment.costs:
        costs = parse_costs(experiment.costs).tolist()
        rows = [f"{len(costs)} {len(costs)}", *(" ".join(map(shortest_text, row)) for row in costs)]
        commands.append(f"printf '%s\\n' {shlex.join(rows)} > matrix.cost")
        flags += ["-m", "matrix.cost"]
    return " && ".join([*commands, shlex.join([*JAVA, name, *flags, *target, *options])])


def _test_flags(test: Testing, file: str | None) -> list[str]:
    if test.mode in ("training", "supplied"):
        return ["-T", file] if file else ["-no-cv"]
    seed = ["-s", str(test.seed)] if test.seed != 1 else []
    if test.mode == "cv":
        return [*(["-x", str(test.folds)] if test.folds != 10 else []), *seed]
    return [
        "-split-percentage",
        shortest_text(test.percent),
        *seed,
        *["-preserve-order"] * test.preserve_order,
    ]
