"""What the worker does for each kind of run."""

from functools import cache
from importlib import import_module

import msgspec

from courseapp.services.workbench.outcomes import Found, run_kind
from engine.arrays import Json
from engine.commands.equivalent import command_lines
from engine.data.health import check_health, check_overlap
from engine.evaluation.compare import compare
from engine.evaluation.statistics import mean
from engine.experiment import Result, prepared, run
from engine.filters.resample import Resample
from engine.learners.base import Learner
from engine.lines import Line
from engine.plots.boundary import boundary
from engine.plots.tree import tree
from engine.printing import printed
from engine.progress import steps
from engine.schemes.base import Scheme
from engine.schemes.parse import parse_scheme
from engine.schemes.registry import all_schemes
from engine.selection.base import reduced
from engine.spec import Comparison, Datasets, Experiment
from engine.threads import sweep

LONGEST_MODEL = 500_000
WARNED_OF = ("leak", "identifier", "imbalance", "overlap")
SUPERVISED_FIRST = (
    "A supervised filter has already seen the classes of the instances that are tested, which can flatter "
    "the result. FilteredClassifier fits the filter on the training part alone."
)
RESAMPLED_FIRST = (
    "Resampling copied instances before they were divided, so many that are tested were also trained on. "
    "That flatters the result."
)
HEADLINES = {
    "percent_correct": "{}% correct",
    "correlation": "Correlation {}",
    "squared_error": "Squared error {}",
    "selected_count": "{} selected",
    "rules": "{} rules",
}


def warm_up() -> None:
    """Imports what runs need, before the worker forks, so that no student's click waits for it."""
    all_schemes(Scheme)
    for module in ("numba", "scipy.special"):
        import_module(module)


@run_kind("experiment")
def run_experiment(task: Json, datasets: Datasets) -> Found:
    experiment = msgspec.convert(task["experiment"], Experiment)
    result = run(experiment, datasets)
    fields = result.fields()
    if len(fields["model"]) > LONGEST_MODEL:
        fields["model"] = f"{fields['model'][:LONGEST_MODEL]}\n\n(The rest is too long to show.)"
    root = result.model.tree() if result.model else None
    found = {
        "fields": fields,
        "tree": tree(root) if root else None,
        "warnings": _warnings(result),
        "commands": list(command_lines(experiment, datasets)),
    }
    return Found(_headline(fields, experiment.weka), found, result.predictions)


@run_kind("repeat")
def run_repeats(task: Json, datasets: Datasets) -> Found:
    """Every measure of every run is kept, so that choosing another to look at runs nothing again."""
    experiments = msgspec.convert(task["experiments"], list[Experiment])
    datasets = cache(datasets)  # Only the first run, on this thread, asks the database.

    def figures(experiment: Experiment) -> Json:
        result = run(experiment, datasets)
        if experiment is experiments[-1]:
            warnings.extend(_warnings(result))
        fields = result.fields().items()
        return {name: value for name, value in fields if isinstance(value, int | float) or name == "unstable"}

    warnings: list[str] = []
    runs = sweep(figures, iter(experiments), len(experiments))
    headline = f"{len(runs)} runs"
    if scores := [each["percent_correct"] for each in runs if "percent_correct" in each]:
        headline += f", mean {printed(mean(scores), 4, experiments[0].weka)}%"
    return Found(headline, {"runs": runs, "warnings": warnings})


@run_kind("compare")
def run_comparison(task: Json, datasets: Datasets) -> Found:
    comparison = msgspec.convert(task["comparison"], Comparison)
    own = prepared(msgspec.convert(task["data"], Experiment), datasets)
    # A comparison, like Weka's Experimenter, predicts the last attribute.
    own = reduced(own, tuple(sorted(range(len(own.attributes)), key=lambda at: at == own.class_column)))
    table = compare(comparison, lambda name: own if name == comparison.datasets[0] else datasets(name))
    better, worse = (sum(total[verdict] for total in table["totals"]) for verdict in ("better", "worse"))
    return Found(f"{better} better, {worse} worse" if better or worse else "No significant difference", table)


@run_kind("boundary")
def draw_boundaries(task: Json, datasets: Datasets) -> Found:
    experiment = msgspec.convert(task["data"], Experiment)
    data = prepared(experiment, datasets)
    plots = [
        boundary(
            data,
            parse_scheme(text, Learner),
            task["x"],
            task["y"],
            line=experiment.weka,
            extra=task["points"],
        )
        for text in steps(task["schemes"])
    ]
    return Found("Drawn", {"plots": plots})


def _headline(fields: Json, line: Line) -> str:
    name = next((name for name in HEADLINES if fields.get(name) is not None), None)
    return HEADLINES[name].format(printed(fields[name], 4, line)) if name else "Finished"


def _warnings(result: Result) -> list[str]:
    if result.predictions is None:
        return []
    findings = check_health(result.data)
    if result.experiment.test.mode == "supplied":
        findings += check_overlap(result.data, result.predictions.source)
    warnings = [finding.message for finding in findings if finding.kind in WARNED_OF]
    if result.experiment.test.mode in ("cv", "split"):
        filters = [parse_scheme(text) for text in result.experiment.filters]
        if any(".supervised." in each.weka_name for each in filters):
            warnings.append(SUPERVISED_FIRST)
        if any(isinstance(each, Resample) and not each.no_replacement for each in filters):
            warnings.append(RESAMPLED_FIRST)
    return warnings
