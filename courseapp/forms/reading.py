"""Deciding how a file is read."""

from typing import Any

from django import forms
from django.http import QueryDict

from courseapp.services.understanding import Column, Understanding
from engine.data.reading import TYPES, Choices

_PATTERNED = "patterned"
_HEADERS = {"": None, "names": True, "values": False}


class ChoicesForm(forms.Form):
    """Drawn by library/parts/reading.html. A doubt has no answer until someone picks one."""

    header = forms.ChoiceField(
        label="A table's first row holds",
        required=False,
        choices=[("", "As it seems"), ("names", "The columns' names"), ("values", "Values")],
    )
    pattern = forms.CharField(
        label="Date pattern", required=False, max_length=60, help_text="Such as dd/MM/yyyy or MM/dd/yy HH:mm."
    )

    def __init__(self, found: Understanding, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.found, made = found, found.choices
        self.initial["header"] = next(name for name, value in _HEADERS.items() if value is made.header)
        if len(found.sheets) > 1:
            sheets = [("", "The first with a table"), *((name, name) for name in found.sheets)]
            self.fields["sheet"] = forms.ChoiceField(choices=sheets, required=False, initial=made.sheet)
        doubts = {doubt.attribute: doubt for doubt in found.doubts}
        for column in found.columns:
            chosen = made.types.get(column.name, "")
            if chosen.startswith("date "):
                chosen, self.initial["pattern"] = _PATTERNED, chosen.removeprefix("date ")
            doubt = doubts.get(column.name)
            types = {each: f"{TYPES[each]} ({each})" for each in (*(doubt.types if doubt else ()), *TYPES)}
            types[_PATTERNED] = "Dates in the pattern below"
            self.fields[_field(column)] = forms.ChoiceField(
                label=f"Read {column.name} as",
                required=False,
                initial=chosen,
                choices=[("", "Choose…" if doubt else "As it seems"), *types.items()],
            )

    def columns(self) -> list[tuple[Column, forms.BoundField, bool]]:
        doubtful = {doubt.attribute for doubt in self.found.doubts}
        return [(each, self[_field(each)], each.name in doubtful) for each in self.found.columns]

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if not typed.get("pattern") and any(typed.get(_field(c)) == _PATTERNED for c in self.found.columns):
            self.add_error("pattern", "Give the pattern that the dates are written in.")
        return typed

    def choices(self) -> Choices:
        typed, made = self.cleaned_data, self.found.choices
        header, sheet = _HEADERS[typed["header"]], typed.get("sheet") or None
        picked = {each.name: typed[_field(each)] for each in self.found.columns}
        types = {
            name: f"date {typed['pattern']}" if kind == _PATTERNED else kind
            for name, kind in (made.types | picked).items()
            if kind
        }
        # Another sheet or another first row gives the columns other names.
        same_names = (header, sheet) == (made.header, made.sheet)
        return Choices(types=types if same_names else {}, header=header, sheet=sheet)


def _field(column: Column) -> str:
    return f"type-{column.number}"
