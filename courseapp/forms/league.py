from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q

from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.league import League
from courseapp.services.datasets import usable_in

LARGEST_FINAL = 20_000_000
IN_TEXT = ["title", "training", "test", "class_name", "daily_limit", "lesson", "threshold", "points"]
FINAL = ["final", "upload", "seal_percent"]


class LeagueForm(forms.ModelForm):  # type: ignore[type-arg]
    """What a lesson's text declares is left out: it is changed there."""

    title = forms.CharField(max_length=120)
    class_name = forms.CharField(
        label="Class attribute", required=False, help_text="The last, unless you name one."
    )
    upload = forms.FileField(
        label="Or upload one", required=False, help_text="ARFF or CSV, with the same attributes."
    )
    field_order = [*IN_TEXT, "closes_at", *FINAL]

    class Meta:
        model = League
        fields = [*IN_TEXT, "closes_at", "final", "seal_percent"]
        labels = {
            "training": "Training set",
            "test": "Test set",
            "daily_limit": "Entries a day",
            "threshold": "Target accuracy (%)",
            "points": "Points for reaching it",
            "final": "A sealed dataset",
            "seal_percent": "Or seal off this percentage of the test set, at random",
        }
        help_texts = {
            "lesson": "The league opens with this lesson, and its points count there.",
            "closes_at": "In your time zone. Leave it empty to keep the league open.",
            "seal_percent": "Best done before anyone enters: earlier entries are scored again on the rest, "
            "and the difference tells their owners about the sealed part.",
        }
        widgets = {"closes_at": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")}

    def __init__(self, data: Any = None, files: Any = None, *, instance: League) -> None:
        super().__init__(data, files, instance=instance)
        current = Q(pk__in=[each.pk for each in usable_in(instance.course).values()])
        sealed = Q(dataset__visibility=Dataset.Visibility.SEALED)
        versions = DatasetVersion.objects.select_related("dataset").defer("file").order_by("dataset__name")
        choices = {
            "training": versions.filter(current & ~sealed | Q(pk=instance.training_id)),
            "test": versions.filter(current | Q(pk=instance.test_id)),
            "final": versions.filter(current & sealed | Q(pk=instance.final_id)),
            "lesson": instance.course.lessons.filter(Q(removed=False) | Q(pk=instance.lesson_id)),
        }
        for name, queryset in choices.items():
            field: Any = self.fields[name]
            field.queryset, field.empty_label = queryset, "Choose…" if field.required else "None"
        for name in [*(IN_TEXT if instance.slug else []), *(FINAL if instance.final_in_text else [])]:
            del self.fields[name]

    def clean_upload(self) -> UploadedFile | None:
        upload: UploadedFile | None = self.cleaned_data["upload"]
        if upload and (upload.size or 0) > LARGEST_FINAL:
            raise forms.ValidationError(
                f"Add a file of over {LARGEST_FINAL // 10**6} MB as a sealed dataset first."
            )
        return upload

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("points") and (given.get("threshold") is None or not given.get("lesson")):
            self.add_error("points", "Points need a target to reach, and a lesson to count in.")
        if given.get("closes_at") and not 2000 <= given["closes_at"].year <= 2200:
            self.add_error("closes_at", "Check the year.")
