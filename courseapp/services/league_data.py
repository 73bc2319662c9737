"""A league's three datasets, and keeping the third sealed."""

from typing import NamedTuple

import numpy as np

from courseapp.errors import Refusal
from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.league import League
from courseapp.services.datasets import load
from engine.data import dataset as engine
from engine.drawn.material import check_drawable
from engine.evaluation.matching import matched


class Sets(NamedTuple):
    training: engine.Dataset
    test: engine.Dataset
    final: engine.Dataset | None


def training_set(league: League) -> engine.Dataset:
    data = _rows(league.training_id)
    data = data.with_class(
        data.index_of(league.class_name) if league.class_name else len(data.attributes) - 1
    )
    return data.with_weights(np.ones(len(data)))


def sets_of(league: League) -> Sets:
    training = training_set(league)
    test = matched(_rows(league.test_id), training).labelled()
    if league.final_id:
        return Sets(training, test, matched(_rows(league.final_id), training).labelled())
    if not league.seal_percent:
        return Sets(training, test, None)
    # The legacy generator's stream is frozen, so an upgrade can't change which rows are sealed.
    order = np.random.RandomState(divmod(league.seal_seed, 2**32)).permutation(len(test))
    sealed = round(len(test) * league.seal_percent / 100)
    return Sets(training, test.take(order[sealed:]), test.take(order[:sealed]))


def _rows(version_id: int) -> engine.Dataset:
    return load(DatasetVersion.objects.values_list("content_id", flat=True).get(pk=version_id))


def check_and_seal(league: League) -> None:
    """Refuses data that can't make a league, and seals what the final is drawn from."""
    if league.final and league.seal_percent:
        raise Refusal("The final is either a dataset or a share of the test set, not both.")
    contents = [each.content_id for each in (league.training, league.test, league.final) if each]
    if len(set(contents)) < len(contents):
        raise Refusal("A league's training, test and final sets must be different data.")
    if is_sealed(league.training):
        raise Refusal(
            f"Students see the training set, so it can't be {league.training.dataset}, which is sealed."
        )
    check_drawable(training_set(league))
    if any(each is not None and not len(each) for each in sets_of(league)):
        raise Refusal("The test set and the final each need at least one instance that has a class.")
    if league.final and not _seal(league.final):
        raise Refusal(f"Students can already see {league.final.dataset}, so it can't be the final.")
    if league.seal_percent:
        _seal(league.test)


def is_sealed(version: DatasetVersion) -> bool:
    return version.dataset.visibility == Dataset.Visibility.SEALED


def _seal(version: DatasetVersion) -> bool:
    """Seals a course's own dataset, unless the course shows it to students. Says whether it is sealed."""
    dataset, course = version.dataset, version.dataset.course
    if course is not None and not is_sealed(version):
        listed = course.lessons.filter(removed=False).values_list("page__datasets", flat=True)
        shown = any(dataset.name in (names or ()) for names in listed)
        if not shown and not course.leagues.filter(training__dataset=dataset, removed=False).exists():
            dataset.visibility = Dataset.Visibility.SEALED
            dataset.save(update_fields=["visibility"])
    return is_sealed(version)
