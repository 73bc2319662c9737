from django.db import models
from django.urls import reverse

from courseapp.models.courses import Course
from courseapp.models.datasets import DatasetVersion
from courseapp.models.jobs import Job
from courseapp.models.users import User


class DatasetDraft(models.Model):
    """An upload, or a version derived from another, that only its author sees until it is published."""

    author = models.ForeignKey(User, models.CASCADE, related_name="dataset_drafts")
    course = models.ForeignKey(Course, models.SET_NULL, null=True, related_name="+")
    parent = models.ForeignKey(DatasetVersion, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=200, help_text="The file's, or the parent's")
    is_upload = models.BooleanField(default=False)
    recipe = models.JSONField(default=dict)
    details = models.JSONField(default=dict, help_text="What was last typed into the form that publishes it")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    preview = models.JSONField(null=True, help_text="What the last job to succeed made of it")
    created = models.DateTimeField(auto_now_add=True)

    # The long columns come last, where SQLite needn't read past them.
    first_rows = models.BinaryField(default=b"")
    arrays = models.BinaryField(default=b"")
    file = models.BinaryField(default=b"")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset_draft", args=[self.pk])
