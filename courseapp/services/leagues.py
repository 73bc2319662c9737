"""Leagues that a lesson's text declares."""

from collections.abc import Mapping, Sequence

from courseapp.content import model as content
from courseapp.models.courses import Lesson
from courseapp.models.datasets import DatasetVersion


def sync_leagues(
    lesson: Lesson, declared: Sequence[content.League], versions: Mapping[str, DatasetVersion]
) -> None:
    for league in declared:
        fields = {
            "course": lesson.course,
            "title": league.title,
            "training": versions[league.training],
            "test": versions[league.test],
            "threshold": league.threshold,
            "points": float(league.points),
            "daily_limit": league.daily_limit,
        }
        lesson.leagues.update_or_create(slug=league.id, defaults=fields)
