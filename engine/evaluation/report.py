"""A result as text, in the sections and words of Weka's output, so that the two can be read side by side."""

from string import ascii_lowercase

from engine.arrays import Json
from engine.experiment import Result, normalised
from engine.lines import Line
from engine.printing import printed
from engine.spec import Testing

SUMMARY = {
    "kappa": "Kappa statistic",
    "total_cost": "Total Cost",
    "average_cost": "Average Cost",
    "correlation": "Correlation coefficient",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "rae": "Relative absolute error",
    "rrse": "Root relative squared error",
    "tested": "Total Number of Instances",
}
BY_CLASS = {
    "false_positive_rate": "FP Rate",
    "precision": "Precision",
    "recall": "Recall",
    "f_measure": "F-Measure",
    "roc_area": "ROC Area",
}


def report(result: Result, with_model: bool = True) -> str:
    fields = result.fields()
    sections = {"Run information": _information(result)}
    if with_model or result.model is None:
        sections["Model (full training set)"] = fields["model"].strip("\n")
    return "\n\n".join(filter(None, [_joined(sections), evaluation_text(fields, result.experiment.weka)]))


def evaluation_text(fields: Json, line: Line = Line.CURRENT) -> str:
    """The sections that follow the model, from `Result.fields()`. Only a classifier has any."""
    sections = {}
    if "mae" in fields:
        sections["Summary"] = _summary(fields, line)
    if "per_class" in fields:
        sections["Detailed Accuracy By Class"] = _by_class(fields, line)
        sections["Confusion Matrix"] = _confusion(fields, line)
    if fields.get("unstable"):
        sections["Weka's figures may differ"] = fields["unstable"]
    return _joined(sections)


def testing_text(test: Testing) -> str:
    if test.mode == "cv":
        return f"{test.folds}-fold cross-validation, seed {test.seed}"
    if test.mode == "split":
        order = "order preserved" if test.preserve_order else f"seed {test.seed}"
        return f"{test.percent:g}% split, {order}"
    return "the training data" if test.mode == "training" else f"supplied test set {test.dataset}"


def _information(result: Result) -> str:
    experiment, data = normalised(result.experiment), result.data
    rows = [
        ("Scheme", experiment.scheme),
        ("Search", experiment.search),
        ("Data", f"{experiment.dataset}: {len(data):,} instances, {len(data.attributes):,} attributes"),
        *(("Filter", text) for text in experiment.filters),
        ("Class", None if data.class_index is None else data.class_attribute.name),
        ("Test mode", testing_text(experiment.test) if result.model else None),
        ("Matches", f"Weka {experiment.weka}"),
    ]
    return "\n".join(f"{f'{name}:':12}{value}" for name, value in rows if value)


def _summary(fields: Json, line: Line) -> str:
    def figure(value: float | None) -> str:
        whole, point, fraction = _number(value, 4, line).partition(".")
        return f"{whole:>8}{point + fraction:5}"

    rows = []
    if "correct" in fields:
        counts = {"Correctly Classified": "correct", "Incorrectly Classified": "incorrect"}
        for title, name in (
            counts | ({"UnClassified": "unclassified"} if fields["unclassified"] else {})
        ).items():
            percent = 100 * fields[name] / fields["tested"] if fields["tested"] else None
            rows.append(f"{f'{title} Instances':35}{figure(fields[name])}    {figure(percent)} %")
    for name, title in SUMMARY.items():
        if name in fields:
            rows.append(f"{title:35}{figure(fields[name])}{' %' * (name in ('rae', 'rrse'))}".rstrip())
    return "\n".join(rows)


def _by_class(fields: Json, line: Line) -> str:
    rows = [[*BY_CLASS.values(), "Class"]]
    for label, figures in [*fields["per_class"].items(), ("Weighted Avg.", fields)]:
        rows.append([*(_number(figures[name], 3, line) for name in BY_CLASS), label])
    return "\n".join("".join(f"{cell:11}" for cell in row[:-1]) + row[-1] for row in rows)


def _confusion(fields: Json, line: Line) -> str:
    cells = [[printed(cell, 2, line) for cell in row] for row in fields["confusion"]]
    letters = [_letters(place) for place in range(len(cells))]
    width = 1 + max(len(cell) for row in [letters, *cells] for cell in row)
    header, *rows = ("".join(cell.rjust(width) for cell in row) for row in [letters, *cells])
    named = zip(rows, letters, fields["labels"], strict=True)
    return "\n".join(
        [f"{header}   <-- classified as", *(f"{row} | {key} = {label}" for row, key, label in named)]
    )


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_lowercase[place % 26]


def _number(value: float | None, places: int, line: Line) -> str:
    return "?" if value is None else printed(value, places, line)


def _joined(sections: dict[str, str]) -> str:
    return "\n\n".join(f"=== {title} ===\n\n{text}" for title, text in sections.items())
