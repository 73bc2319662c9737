"""The same classification again and again, with one setting changed each time."""

import re

from django import forms
from msgspec.structs import replace

from courseapp.errors import Refusal
from courseapp.forms.experiments import MODES
from courseapp.forms.workbench.classify import ClassifyForm, facts_of
from courseapp.forms.workbench.schemes import Editor, Typed
from courseapp.models.workbench import Bench
from courseapp.services.workbench.runs import Plan
from courseapp.services.workbench.work import run_repeats
from engine.data.cells import parse_number
from engine.experiment import normalised
from engine.learners.base import Learner
from engine.printing import shortest_text
from engine.spec import Experiment

MOST_RUNS = 200
TEST_SETTINGS = {"seed": "Seed", "percent": "Training %", "folds": "Folds"}
_RANGE = re.compile(r"([0-9]{1,9})\s*(?:-|–|\.\.|to)\s*([0-9]{1,9})")
_DECIMAL_COMMA = re.compile(r"(?<![0-9,.])0,[0-9]++(?!,[0-9])")
_PART = re.compile(rf"(?P<range>{_RANGE.pattern})(?![^\s,;])|[^\s,;]+")


def read_values(text: str) -> list[float]:
    """Numbers and whole ranges, as in `1 to 10` or `0.01, 1, 50`."""
    if _DECIMAL_COMMA.search(text):
        raise Refusal("Write decimals with a point, such as 0.25, and put a space after each comma.")
    values: list[float] = []
    for part in _PART.finditer(text):
        if part["range"]:
            first, last = sorted(map(int, part.group(2, 3)))
            values += range(first, min(last, first + MOST_RUNS) + 1)
        elif (number := parse_number(part[0])) is not None and abs(number) < 2**53:
            values.append(number)
        elif part[0] != "and":
            raise Refusal(f"{part[0][:40]!r} isn't a number. Write values like 2, 12, 22 or 1 to 10.")
    return list(dict.fromkeys(values))


class RepeatForm(ClassifyForm):
    vary = forms.ChoiceField(
        label="Vary", initial="seed", error_messages={"required": "Choose what to vary."}
    )
    values = forms.CharField(initial="1 to 10", max_length=1000, help_text="Such as 1 to 10, or 2, 12, 22.")
    seeds = forms.CharField(
        label="Seeds for each value",
        required=False,
        max_length=1000,
        widget=forms.TextInput(attrs={"placeholder": "Just the seed above"}),
        help_text="Such as 1 to 5, to get a mean and a deviation for each.",
    )

    def __init__(self, bench: Bench, typed: Typed | None = None) -> None:
        super().__init__(bench, typed)
        self.varied = dict(TEST_SETTINGS)
        for each in self.editors[0].walk():
            if each.option.kind in (int, float) and each.widget == "text":
                known_as = f"{each.explorer_name}, " if each.explorer_name else ""
                owner = each.path.split(".")[-2]
                self.varied[each.path] = (
                    f"{owner}: {each.option.label.lower()} ({known_as}{each.option.flag})"
                )
        self.offer("vary", [("", "Choose…"), *self.varied.items()], default="")

    def plan(self) -> Plan:
        given, base = self.cleaned_data, self.classifying()
        vary, values = given["vary"], read_values(given["values"])
        seeds = [] if vary == "seed" else read_values(given["seeds"])
        if not 0 < len(values) * max(len(seeds), 1) <= MOST_RUNS:
            raise Refusal(f"Give values that make from 1 to {MOST_RUNS} runs in all.")
        each_value = [self._with(base, vary, value) for value in values]
        experiments = [self._with(e, "seed", seed) for e in each_value for seed in seeds] or each_value
        task = {"experiments": experiments, "varied": self.varied[vary], "values": values}
        facts = [
            *facts_of(base.test, [vary, "seed" if seeds else ""]),
            ("Varied", f"{self.varied[vary]}: {given['values']}"),
            ("Seeds", given["seeds"] if seeds else None),
            ("Costs", base.costs),
        ]
        return self.make_plan(run_repeats, task, base.scheme, *facts)

    def _with(self, base: Experiment, vary: str, value: float) -> Experiment:
        test = base.test
        if vary not in TEST_SETTINGS:
            typed = self.typed | {vary: shortest_text(value)}
            return replace(base, scheme=Editor.of(typed, "scheme", "Classifier", Learner).checked())
        if vary != "percent" and value % 1:
            raise Refusal(f"The {vary} must be a whole number, not {value:g}.")
        if vary == "seed" and (test.mode not in ("cv", "split") or test.preserve_order):
            raise Refusal("The seed matters only to cross-validation and to a shuffled percentage split.")
        mode = {"percent": "split", "folds": "cv"}.get(vary, test.mode)
        if mode != test.mode:
            raise Refusal(f"To vary that, set the test mode to {MODES[mode]}.")
        return normalised(replace(base, test=replace(test, **{vary: value if value % 1 else int(value)})))
