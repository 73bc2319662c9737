"""Simulated entrants, for the demonstration site and the benchmark."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

import msgspec
import numpy as np
from django.db import transaction
from django.utils import timezone

from courseapp.models.courses import Course
from courseapp.models.enrolments import Enrolment
from courseapp.models.league import Entrant, Entry, League
from courseapp.services.league_data import sets_of
from courseapp.services.league_jobs import score_entrants
from courseapp.services.league_scores import batches
from engine.drawn.simulated import simulated_tree

DISTINCT_TREES = 40


def add_entrants(course: Course, enrolments: Sequence[Enrolment], random: Random) -> None:
    for league in course.leagues.filter(removed=False):
        enter_simulated(league, enrolments, random.getrandbits(32))


@transaction.atomic
def enter_simulated(league: League, enrolments: Sequence[Enrolment], seed: int) -> None:
    """Gives each of these, who must be new to the league, up to three entries, which are really scored."""
    random, sets = np.random.default_rng(seed), sets_of(league)
    trees = [
        simulated_tree(sets.training, int(random.integers(5, 16)), int(random.integers(10, 120)), random)
        for _ in range(min(DISTINCT_TREES, 2 * len(enrolments)))
    ]
    texts = [msgspec.json.encode(tree).decode() for tree in trees]
    entrants = Entrant.objects.bulk_create(
        Entrant(league=league, enrolment=each, alias=f"Simulated entrant {number}")
        for number, each in enumerate(enrolments, league.entrants.count() + 1)
    )
    Entry.objects.bulk_create(
        Entry(
            entrant=entrant,
            number=number,
            tree=texts[pick],
            size=trees[pick].size,
            seconds=number * trees[pick].size * random.uniform(10, 20),
            created=timezone.now() - timedelta(hours=4 - number),
        )
        for entrant in entrants
        for number, pick in enumerate(random.permutation(len(trees))[: random.integers(1, 4)], 1)
    )
    for batch in batches(league.entrants.filter(best=None)):
        score_entrants(league, sets, batch)
