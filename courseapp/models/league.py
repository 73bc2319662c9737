from django.db import models

from courseapp.models.courses import Course, Lesson
from courseapp.models.datasets import DatasetVersion


class League(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="leagues")
    lesson = models.ForeignKey(Lesson, models.CASCADE, null=True, blank=True, related_name="leagues")
    slug = models.TextField()
    title = models.TextField()
    training = models.ForeignKey(DatasetVersion, models.RESTRICT, related_name="+")
    test = models.ForeignKey(DatasetVersion, models.RESTRICT, related_name="+")
    threshold = models.FloatField(null=True, blank=True)
    points = models.FloatField(default=0)
    daily_limit = models.PositiveSmallIntegerField(default=10)

    def __str__(self) -> str:
        return self.title
