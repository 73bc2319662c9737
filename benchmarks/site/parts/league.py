"""The league table, as the entrant at the bottom sees it, with every student in it."""

from functools import partial

from benchmarks.server import wait_for
from benchmarks.site.stage import Site, seconds
from courseapp.models.league import League
from courseapp.services import leagues
from courseapp.services.datasets import usable_in
from courseapp.services.league_demo import enter_simulated
from courseapp.services.league_table import Table


def measure(site: Site) -> dict[str, object]:
    data = usable_in(site.course)
    training, test = data["segment-challenge.arff"], data["segment-test.arff"]
    league = League(
        course=site.course, title="Simulated league", training=training, test=test, seal_percent=50
    )
    leagues.save_league(league)
    stored = League.objects.filter(pk=league.pk)
    wait_for(lambda: stored.get().references)
    enter_simulated(league, site.students, seed=1)
    order = Table(stored.get(), final=False).order
    last = league.entrants.get(pk=order[-1]).enrolment.user
    table = partial(site.browser(last).get, league.get_absolute_url())
    figures = {"league_entrants": len(order), "league_seconds": seconds(table)}
    leagues.close(stored.get())
    wait_for(lambda: stored.get().is_finished)
    return {**figures, "league_final_seconds": seconds(table)}
