"""A question's exact settings, in the words of Weka's Explorer."""

from collections.abc import Iterator
from functools import lru_cache

from courseapp.content.measures import REPEATS
from courseapp.content.page import Setting
from courseapp.content.recipe import Source
from engine.lines import Line
from engine.printing import printed
from engine.schemes.parse import parse_scheme
from engine.schemes.write import weka_string
from engine.spec import Experiment, Testing

_ROLES = {
    "clusterers": "Clusterer",
    "associations": "Associator",
    "attributeSelection": "Attribute evaluator",
}
_SHORT = ("Dataset", "Seed", "Folds", "Training share")


def settings_for(source: Source) -> tuple[Setting, ...]:
    """What all the runs share, then what differs between them."""
    line = Line.OLD if Line.OLD in source.lines else Line.CURRENT  # The older strings suit both lines.
    runs = [list(_settings(run, line)) for run in source.runs]
    shared = [setting for setting in runs[0] if all(setting in run for run in runs)]
    own = [[setting for setting in run if setting not in shared] for run in runs]
    names = {tuple(setting.name for setting in run) for run in own}
    if len(names) == 1 and len(own[0]) == 1 and own[0][0].name in _SHORT:
        varied = [Setting(f"{own[0][0].name}, in turn", ", ".join(run[0].value for run in own))]
    else:
        varied = [
            Setting(f"{s.name} (run {number})", s.value) for number, run in enumerate(own, 1) for s in run
        ]
    if source.is_repeated:
        shared = [setting for setting in shared if setting.name != "Seed"]
        varied.append(Setting("Repetitions", f"{REPEATS}, as in the Experimenter"))
    if source.take == "t_test":
        varied.append(Setting("Comparison", "Corrected paired t-test at 0.05, with run 1 as the baseline"))
    return (*shared, *varied, Setting("Weka version", " or ".join(source.lines)))


def role_of(run: Experiment) -> str:
    return _ROLES.get(parse_scheme(run.scheme).weka_name.split(".")[1], "Classifier") if run.scheme else ""


@lru_cache(maxsize=1024)
def _in_full(text: str, line: Line) -> str:
    """What Weka's "Enter configuration" takes."""
    return text and weka_string(parse_scheme(text), line)


def _settings(run: Experiment, line: Line) -> Iterator[Setting]:
    yield Setting("Dataset", run.dataset)
    for edit in run.edits:
        rows = f"row{'s' * (len(edit.rows) > 1)} {', '.join(map(str, edit.rows))}"
        yield Setting(
            "Edit", f"{edit.attribute} in {rows}: {'missing' if edit.value is None else edit.value}"
        )
    yield from (Setting("Filter", _in_full(text, line)) for text in run.filters)
    role = role_of(run)
    scheme, search = _in_full(run.scheme, line), _in_full(run.search or "", line)
    named = {"Class": run.class_name, role: scheme, "Search method": search, "Cost matrix": run.costs}
    yield from (Setting(name, value) for name, value in named.items() if value)
    if role == "Classifier":
        yield from _test_settings(run.test)


def _test_settings(test: Testing) -> Iterator[Setting]:
    modes = {
        "cv": "Cross-validation",
        "split": "Percentage split, order preserved" if test.preserve_order else "Percentage split",
        "training": "Use training set",
        "supplied": f"Supplied test set, {test.dataset}",
    }
    yield Setting("Test", modes[test.mode])
    if test.mode == "cv":
        yield Setting("Folds", str(test.folds))
    if test.mode == "split":
        yield Setting("Training share", f"{printed(test.percent)}%")
    if test.mode == "cv" or (test.mode == "split" and not test.preserve_order):
        yield Setting("Seed", str(test.seed))
