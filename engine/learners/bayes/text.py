"""A NaiveBayes model as a table: a column for each class, and a block of rows for each attribute."""

from engine.arrays import Floats
from engine.data.dataset import Attribute, Dataset
from engine.learners.bayes.estimates import Estimates, Kernels
from engine.printing import java_text, printed

Rows = list[tuple[str, list[str]]]


def describe(data: Dataset, priors: Floats, estimates: Estimates, kernels: Kernels) -> str:
    blocks = [
        (attribute, _rows(attribute, column, estimates, kernels))
        for column, attribute in enumerate(data.attributes)
        if column != data.class_index
    ]
    classes = data.class_attribute.labels
    shares = [f"({printed(prior, 2)})" for prior in priors]
    cells = [cell for _, rows in blocks for _, row in rows for cell in row]
    width = max(map(len, [*classes, *shares, *cells]))
    margin = max(
        len("Attribute") + 2,
        *(len(attribute.name) + 4 for attribute in data.attributes),
        *(len(label) + 5 for attribute, _ in blocks for label in attribute.labels),
        *(len(name) + 3 for _, rows in blocks for name, _ in rows),
    )

    def line(name: str, row: list[str], shift: int = 0) -> str:
        return name.ljust(margin + shift) + " ".join(cell.rjust(width) for cell in row)

    lines = ["Naive Bayes Classifier", "", line("", ["Class"]), line("Attribute", list(classes)), line("", shares)]
    lines.append("=" * (margin + len(classes) * (width + 1)))
    for attribute, rows in blocks:
        lines += [attribute.name, *(line(f"  {name}", row, attribute.is_nominal) for name, row in rows), ""]
    return "\n".join(lines) + "\n"


def _rows(attribute: Attribute, column: int, estimates: Estimates, kernels: Kernels) -> Rows:
    if attribute.labels:
        counts = estimates.counts[estimates.first_label[column] : estimates.first_label[column + 1]]
        table = [*counts.tolist(), counts.cumsum(axis=0)[-1].tolist()]
        names = [*attribute.labels, "[total]"]
        return [(name, [java_text(count) for count in row]) for name, row in zip(names, table, strict=True)]
    deviations = _numbers(estimates.deviation[column])
    classes = len(deviations)
    precision = [printed(estimates.precision[column])] * classes
    if len(kernels.first) == 0:
        means, weights = _numbers(estimates.mean[column]), _numbers(estimates.weight[column])
        return [("mean", means), ("std. dev.", deviations), ("weight sum", weights), ("precision", precision)]
    texts = [_kernel_texts(kernels, column * classes + label) for label in range(classes)]
    rows = [("[# kernels]", [str(len(each)) for each in texts]), ("[std. dev]", deviations), ("[precision]", precision)]
    for place in range(max(map(len, texts))):
        row = [each[place] if place < len(each) else "--" if each else "0" for each in texts]
        rows.append((f"K{place + 1}: mean (weight)", row))
    return rows


def _kernel_texts(kernels: Kernels, cell: int) -> list[str]:
    part = slice(kernels.first[cell], kernels.first[cell + 1])
    pairs = zip(_numbers(kernels.centres[part]), _numbers(kernels.weights[part]), strict=True)
    return [f"{centre} ({weight})" for centre, weight in pairs]


def _numbers(values: Floats) -> list[str]:
    return [printed(value) for value in values.tolist()]
