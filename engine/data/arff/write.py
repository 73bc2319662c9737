"""A dataset as ARFF text that both lines of Weka read back to the same values."""

from engine.data.arff.tokens import quoted
from engine.data.cells import text_rows
from engine.data.dataset import Attribute, Dataset
from engine.data.dates import ISO
from engine.printing import shortest_text


def to_arff(data: Dataset) -> str:
    lines = [f"@relation {quoted(data.relation)}", ""]
    lines += [f"@attribute {quoted(each.name)} {_type(each)}" for each in data.attributes]
    lines += ["", "@data"]
    for row, weight in zip(text_rows(data, quoted, "?"), data.weights.tolist(), strict=True):
        lines.append(",".join(row) if weight == 1 else f"{','.join(row)},{{{shortest_text(weight)}}}")
    return "\n".join(lines) + "\n"


def _type(attribute: Attribute) -> str:
    if attribute.is_nominal:
        return "{" + ",".join(map(quoted, attribute.labels)) + "}"
    return f"date {quoted(attribute.date_format or ISO)}" if attribute.type == "date" else attribute.type
