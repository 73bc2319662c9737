from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from courseapp.content.edit import block_text
from courseapp.content.faults import CourseError
from courseapp.content.folder import LARGEST_COURSE, LARGEST_TEXT, read_zip
from courseapp.forms.corrections import places_field
from courseapp.forms.experiments import ExperimentForm


class TextField(forms.CharField):
    """A file's text. Browsers send every line ending as CR LF."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, max_length=LARGEST_TEXT, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class SourceForm(forms.Form):
    text = TextField(widget=forms.Textarea(attrs={"class": "code", "spellcheck": "false", "rows": 8}))
    base = TextField(widget=forms.HiddenInput, required=False)


class CourseZipField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> dict[str, bytes] | None:
        upload: UploadedFile | None = super().clean(data, initial)
        if upload is None:
            return None
        if (upload.size or 0) > LARGEST_COURSE:
            raise forms.ValidationError(f"A course holds at most {LARGEST_COURSE // 10**6} MB.")
        try:
            return read_zip(upload.read())
        except CourseError as error:
            raise forms.ValidationError([str(fault) for fault in error.faults]) from error


class NewCourseForm(forms.Form):
    title = forms.CharField(max_length=150)
    folder = CourseZipField(
        label="A course folder, zipped",
        required=False,
        help_text="Without one, you start from a sample lesson.",
    )


class ImportForm(forms.Form):
    folder = CourseZipField(
        label="A course folder, zipped",
        help_text="It replaces the course's text. If that moves a live key, you see a preview first.",
    )


class CopyForm(forms.Form):
    title = forms.CharField(max_length=150, label="The copy's title")
    days_later = forms.IntegerField(
        label="Move the dates on by this many days",
        required=False,
        min_value=0,
        max_value=3660,
        help_text="364 keeps the weekdays a year on. Leave it empty for no dates.",
    )


class NewLessonForm(forms.Form):
    title = forms.CharField(max_length=150, label="The new lesson's title")


class RenameForm(forms.Form):
    slug = forms.RegexField(
        r"^\w[\w.-]*\Z",
        label="Its file's name",
        max_length=100,
        help_text="Lessons are in the order of these names: 02b-more comes after 02-trees. Answers are kept.",
        error_messages={"invalid": "Use letters, digits, full stops and hyphens."},
    )


class DeleteCourseForm(forms.Form):
    sure = forms.BooleanField(
        label="Delete this course, with its lessons and datasets, for good",
        help_text="That is possible only while no real student has work in it.",
    )


class QuestionForm(ExperimentForm):
    """Writes a computed question, for an author who would rather not type its block."""

    MEASURES = {
        "percent_correct": "Percentage correct",
        "correct": "Number correct",
        "kappa": "Kappa",
        "roc_area": "ROC area, weighted",
        "correlation": "Correlation coefficient",
        "mae": "Mean absolute error",
        "rmse": "Root mean squared error",
        "leaves": "Leaves in the tree",
        "tree_size": "Size of the tree",
        "instances": "Instances in the data",
        "attributes": "Attributes in the data",
    }

    prompt = forms.CharField(max_length=2000, widget=forms.Textarea(attrs={"rows": 2}))
    measure = forms.ChoiceField(label="The answer is", choices=MEASURES)
    places = places_field(required=False, help_text="Choose none for the course's usual rule.")
    field_order = ["prompt"]

    def blocks(self, name: str) -> str:
        given = self.cleaned_data
        experiment = {
            "id": f"{name}-run",
            **{key: value for key, value in self.experiment().items() if value},
        }
        key = {"experiment": experiment["id"], "measure": given["measure"]}
        question = {"id": name, "prompt": given["prompt"], "key": key, "places": given["places"] or None}
        return f"{block_text('experiment', experiment)}\n{block_text('question', question)}"
