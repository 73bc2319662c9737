from uuid import uuid4

from django.db import models
from django.urls import reverse

from courseapp.models.enrolments import Enrolment


class Statement(models.Model):
    """A statement of completion. Its address can't be guessed, and opening it is what verifies it."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="+")
    name = models.CharField(
        max_length=150, help_text="As first issued: renaming the account doesn't pass it on"
    )
    course_title = models.TextField()
    percent = models.FloatField()
    issued = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name}, {self.course_title}"

    def get_absolute_url(self) -> str:
        return reverse("statement", args=[self.pk])
