"""Making, changing and closing leagues, whether in a lesson's text or in the browser."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from django.db import transaction
from django.utils import timezone

from courseapp.content import model as content
from courseapp.errors import Refusal
from courseapp.models.courses import Course, Lesson
from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.league import Entry, League
from courseapp.models.users import User
from courseapp.services.datasets import add_version, store_content
from courseapp.services.grades import refresh_worth
from courseapp.services.league_data import check_and_seal
from courseapp.services.league_jobs import request_settling
from engine.data.read import read_bytes
from engine.errors import EngineError


def sync_leagues(
    lesson: Lesson, declared: Sequence[content.League], versions: Mapping[str, DatasetVersion]
) -> None:
    left = {league.slug: league for league in lesson.leagues.exclude(slug="")}
    for new in declared:
        league = left.pop(new.id, None) or League(course=lesson.course, lesson=lesson, slug=new.id)
        league.title, league.daily_limit, league.removed = new.title, new.daily_limit, False
        league.training, league.test = versions[new.training], versions[new.test]
        league.class_name, league.threshold = new.class_name or "", new.threshold
        league.points = 0 if new.threshold is None else float(new.points)
        # A final that was added in the browser outlasts edits to the text.
        if league.final_in_text or new.final or new.seal_percent:
            league.final, league.seal_percent = versions[new.final] if new.final else None, new.seal_percent
            league.final_in_text = league.has_final
        try:
            _save(league)
        except (EngineError, Refusal) as error:
            raise Refusal(f"{lesson.slug}.md, league {new.id!r}: {error}") from error
    for league in lesson.leagues.all() if lesson.removed else left.values():
        _retire(league)


@transaction.atomic
def save_league(league: League) -> None:
    lessons = {*League.objects.filter(pk=league.pk).values_list("lesson", flat=True), league.lesson_id}
    _save(league)
    for lesson in league.course.lessons.filter(pk__in=lessons):
        refresh_worth(lesson)


def _save(league: League) -> None:
    old = League.objects.select_for_update(no_key=True).filter(pk=league.pk).first()
    if old is not None:
        if old.is_unsealed and not league.is_closed and league.has_final and _same_final(old, league):
            raise Refusal(
                "The final's results are out, so to reopen the league give it a fresh final, or none."
            )
        league.references, league.finished_on, league.job_id = old.references, old.finished_on, old.job_id
    if old is None or old.final_basis != league.final_basis:
        check_and_seal(league)
    league.save()
    if old is None or _at_stake(old) != _at_stake(league):
        request_settling(league)


def _same_final(old: League, new: League) -> bool:
    return old.final_id == new.final_id and (bool(new.final_id) or old.test_id == new.test_id)


def _at_stake(league: League) -> tuple[object, ...]:
    return (
        league.final_basis,
        league.is_unsealed,
        league.threshold,
        league.points,
        league.lesson_id,
        league.removed,
    )


def close(league: League) -> None:
    if not league.is_closed:
        league.closes_at = timezone.now()
        save_league(league)


@transaction.atomic
def remove(league: League) -> None:
    if league.slug:
        raise Refusal("This league is part of a lesson's text. Take it out there.")
    _retire(league)
    if league.lesson:
        refresh_worth(league.lesson)


def _retire(league: League) -> None:
    """As with a question that is taken out, it is no longer worth anything but earned points stay."""
    if Entry.objects.filter(entrant__league=league).exists():
        League.objects.filter(pk=league.pk).update(removed=True, points=0)
    else:
        league.delete()


def upload_final(course: Course, name: str, file: bytes, author: User) -> DatasetVersion:
    name = PurePath(name).name[-150:]
    content_id = store_content(read_bytes(name, file))
    own = course.datasets.filter(name=name, visibility=Dataset.Visibility.SEALED).first()
    if (
        own is None
        and (course.datasets.filter(name=name) | Dataset.objects.filter(course=None, name=name)).exists()
    ):
        raise Refusal(f"There is already a dataset named {name}. Give the file another name.")
    return add_version(
        own or course.datasets.create(name=name, visibility=Dataset.Visibility.SEALED), content_id, author
    )
