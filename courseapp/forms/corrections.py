"""The ways to correct a key. Each form makes an edit to the question's text, and says what it does."""

from typing import Any

from django import forms
from django.utils.safestring import mark_safe

from courseapp.content.edit import question_fields
from courseapp.forms.experiments import ExperimentForm
from courseapp.grading.reading import Unreadable, read_number
from courseapp.grading.rounding import spelled
from courseapp.models.questions import Question
from courseapp.services import corrections
from courseapp.services.datasets import usable_in

PLACES = {0: "A whole number", 1: "1 decimal place", **{n: f"{n} decimal places" for n in (2, 3, 4)}}
WORDING = ("prompt", "explanation")


def places_field(**options: Any) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label="Roundings to accept",
        choices=PLACES,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        **options,
    )


class Correction(forms.Form):
    title: str
    about: str

    def __init__(self, question: Question, data: Any = None) -> None:
        super().__init__(data)
        self.question = question
        self.marking = question.current.grading.marking
        self.prepare()

    def prepare(self) -> None:
        pass

    def suits_question(self) -> bool:
        return self.marking.status == "graded"

    def correction(self) -> tuple[str, corrections.Edit]:
        raise NotImplementedError

    def offer_wording(self) -> None:
        """A new key can make the words round it untrue, so they are mended in the same change."""
        written = question_fields(self.question.lesson.source, self.question.slug)
        for name in WORDING:
            self.initial[name] = str(written.get(name) or "").strip()
            self.fields[name] = forms.CharField(
                required=False,
                widget=forms.Textarea(attrs={"rows": 3}),
                help_text="Is it still true? Only the figures in {{ }} follow the key.",
            )

    def edit(self) -> tuple[str, corrections.Edit]:
        """The correction, with any wording that was changed."""
        summary, edit = self.correction()
        typed = {
            name: self.cleaned_data[name].replace("\r\n", "\n")
            for name in WORDING
            if name in self.data and name in self.fields
        }
        reworded = {name: text or None for name, text in typed.items() if text != self.initial[name]}
        return summary, lambda fields: {**edit(fields), **reworded}


class AnswerCorrection(Correction):
    def prepare(self) -> None:
        options = [(each.id, mark_safe(each.html)) for each in self.question.options]
        self.fields["answer"] = (
            forms.MultipleChoiceField(choices=options, widget=forms.CheckboxSelectMultiple)
            if options
            else forms.CharField(max_length=60, help_text="Give it in full: its roundings are accepted too.")
        )

    def clean_answer(self) -> list[str]:
        given, rule = self.cleaned_data["answer"], self.marking.rule
        if rule.kind != "number":
            return ["\n".join(sorted(given))] if rule.kind == "multiple" else list(given)
        try:
            number = spelled(read_number(given, rule.unit).value)
        except Unreadable as cause:
            raise forms.ValidationError(str(cause)) from cause
        if rule.unit == "count" and "." in number:
            raise forms.ValidationError("This question asks for a count, which is a whole number.")
        return [number]

    def offer_variants(self, *others: tuple[str, str]) -> None:
        if variants := [(label, label) for label in self.question.wording.prompts if label]:
            self.fields["variant"] = forms.ChoiceField(choices=[*others, *variants], required=not others)

    def in_words(self) -> str:
        words, variant = (
            corrections.in_words(self.question, self.cleaned_data["answer"]),
            self.cleaned_data.get("variant"),
        )
        return f"{words} ({variant})" if variant else words


class Accept(AnswerCorrection):
    title = "Accept a further answer"
    about = "The key stands, and another answer is right too."

    def prepare(self) -> None:
        super().prepare()
        self.offer_variants(("", "Every variant"))

    def correction(self) -> tuple[str, corrections.Edit]:
        variant = self.cleaned_data.get("variant", "")
        answers = [(variant, each) for each in self.cleaned_data["answer"]]
        return f"accept {self.in_words()} too", corrections.accepting(self.question, answers)


class Override(AnswerCorrection):
    title = "Replace the answer"
    about = "The key is wrong. State the right answer, in place of all that is accepted now."

    def prepare(self) -> None:
        super().prepare()
        self.offer_variants()
        self.offer_wording()

    def correction(self) -> tuple[str, corrections.Edit]:
        return f"the answer is {self.in_words()}", corrections.overriding(
            self.question, self.cleaned_data["answer"], self.cleaned_data.get("variant", "")
        )


class Rerun(Correction, ExperimentForm):
    title = "Change the experiment"
    about = "Compute this question's key with other settings, or again after its answer was replaced."

    def prepare(self) -> None:
        self.offer(usable_in(self.question.lesson.course))
        runs = [self.values_of(run) for run in corrections.runs_of(self.question)]
        self.initial = dict(runs[0]) if runs else {}
        for name, first in self.initial.items():
            if any(run[name] != first for run in runs):
                self.fields[name].disabled = True
                self.fields[name].help_text = "The question varies this. To change how, edit the lesson."
        self.offer_wording()

    def suits_question(self) -> bool:
        return super().suits_question() and bool(self.initial.get("scheme"))

    def correction(self) -> tuple[str, corrections.Edit]:
        changed = {name for name in self.changed_data if name != "test_dataset"}
        settings = self.experiment()
        test = settings.pop("test")
        if settings["filters"] == self.initial["filters"].splitlines():
            changed.discard("filters")  # Only their line endings differ.
        kept = {
            name: value for name, value in settings.items() if name.replace("class", "class_name") in changed
        }
        if (
            "mode" in changed
            or test.get("dataset", self.initial["test_dataset"]) != self.initial["test_dataset"]
        ):
            kept["test"] = test
        kept |= {name: value for name, value in test.items() if name in changed - {"mode", "dataset"}}
        summary = f"change the experiment's {', '.join(kept)}" if kept else "use the computed key"
        return summary, corrections.rerunning(kept)


class Rounding(Correction):
    title = "Change the rounding"
    about = "Accept other roundings, or anything within a distance of the key."

    places = places_field(required=False)
    tolerance = forms.DecimalField(
        label="Or a tolerance",
        required=False,
        min_value=0,
        max_digits=15,
        help_text="It replaces the roundings.",
    )

    def prepare(self) -> None:
        self.initial = {"places": self.marking.rule.places, "tolerance": self.marking.rule.tolerance}

    def suits_question(self) -> bool:
        return (
            super().suits_question()
            and self.marking.rule.kind == "number"
            and self.marking.rule.unit != "count"
        )

    def clean(self) -> None:
        if not self.cleaned_data.get("places") and self.cleaned_data.get("tolerance") is None:
            raise forms.ValidationError("Choose a rounding or give a tolerance.")

    def correction(self) -> tuple[str, corrections.Edit]:
        places, tolerance = self.cleaned_data["places"], self.cleaned_data["tolerance"]
        if tolerance is not None:
            return f"accept anything within {tolerance}", lambda _: {"tolerance": tolerance, "places": None}
        return f"round to {', '.join(map(str, places))} places", lambda _: {
            "places": places,
            "tolerance": None,
        }


class StatusCorrection(Correction):
    status: str

    def suits_question(self) -> bool:
        return self.marking.status != self.status

    def correction(self) -> tuple[str, corrections.Edit]:
        return self.title.lower(), lambda _: {"status": None if self.status == "graded" else self.status}


class Free(StatusCorrection):
    title, status = "Give everyone credit", "free"
    about = "Every student gets the full points, whether or not they answered."


class Void(StatusCorrection):
    title, status = "Void the question", "void"
    about = "It no longer counts toward the total. Points already earned are kept unless you say otherwise."


class Restore(StatusCorrection):
    title, status = "Grade it again", "graded"
    about = "The question counts as usual once more."


WAYS: dict[str, type[Correction]] = {
    way.__name__.lower(): way for way in (Accept, Override, Rerun, Rounding, Free, Void, Restore)
}


class CourseRoundingForm(forms.Form):
    places = places_field()
    own_rules_too = forms.BooleanField(
        label="Also for questions that state their own rounding", required=False
    )


class ApplyForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput)
    reason = forms.CharField(
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="Students see this in their notice and on the errata page, so don't give the answer away.",
    )
    may_lower = forms.BooleanField(
        label="Let scores fall", required=False, help_text="Otherwise each student keeps their better score."
    )
