"""An experiment as form fields, for writing a question and for correcting one."""

from collections.abc import Iterable
from typing import Any

from django import forms

from engine.errors import EngineError
from engine.schemes.parse import parse_scheme
from engine.spec import Experiment

MODES = {
    "cv": "Cross-validation",
    "split": "Percentage split",
    "training": "Use training set",
    "supplied": "Supplied test set",
}
SETTINGS_OF = {"cv": ("folds", "seed"), "split": ("percent", "seed"), "training": (), "supplied": ()}


class ExperimentForm(forms.Form):
    dataset = forms.ChoiceField()
    filters = forms.CharField(
        required=False, widget=forms.Textarea(attrs={"rows": 2}), help_text="One a line, such as Remove -R 9."
    )
    class_name = forms.CharField(
        label="Class", required=False, help_text="Leave it empty for the last attribute."
    )
    scheme = forms.CharField(
        initial="J48", help_text="A name with its options, such as J48 -M 5, or Weka's “Copy configuration”."
    )
    mode = forms.ChoiceField(label="Test mode", choices=MODES)
    folds = forms.IntegerField(initial=10, min_value=2)
    percent = forms.FloatField(label="Percentage for training", initial=66, min_value=0, max_value=100)
    seed = forms.IntegerField(initial=1)
    test_dataset = forms.ChoiceField(label="Test set", required=False)

    def offer(self, datasets: Iterable[str]) -> None:
        for name in ("dataset", "test_dataset"):
            self.fields[name].choices = [(each, each) for each in sorted(datasets)]  # type: ignore[attr-defined]

    @staticmethod
    def values_of(experiment: Experiment) -> dict[str, Any]:
        test = experiment.test
        return {
            "dataset": experiment.dataset,
            "filters": "\n".join(experiment.filters),
            "class_name": experiment.class_name,
            "scheme": experiment.scheme,
            "test_dataset": test.dataset,
            **{name: getattr(test, name) for name in ("mode", "folds", "percent", "seed")},
        }

    def clean_scheme(self) -> str:
        text: str = self.cleaned_data["scheme"]
        try:
            parse_scheme(text)
        except EngineError as error:
            raise forms.ValidationError(str(error)) from error
        return text

    def experiment(self) -> dict[str, Any]:
        """As a course file states it."""
        given = self.cleaned_data
        test = {name: given[name] for name in ("mode", *SETTINGS_OF[given["mode"]])}
        if given["mode"] == "supplied":
            test["dataset"] = given["test_dataset"]
        return {
            "dataset": given["dataset"],
            "filters": [line.strip() for line in given["filters"].splitlines() if line.strip()],
            "class": given["class_name"] or None,
            "scheme": given["scheme"],
            "test": test,
        }
