from itertools import product

from courseapp.services import league_entries
from courseapp.services.imports import import_course
from tests.site.access.rules import Page, slug
from tests.site.leagues import cut, files
from tests.site.world import run_pending


def league(world):
    if not world.course.leagues.exists():
        import_course(world.course.slug, files(), world.instructor)
        for user, percent in product([world.student, world.enrolled("entrant")], [80, 95]):
            league_entries.enter(world.course.leagues.get(), user.enrolments.get(), cut(percent))
        run_pending()
    return [world.course.slug, world.course.leagues.get().pk]


def entry(world, name="student-1"):
    return [*league(world), world.course.leagues.get().entrants.get(enrolment__user__name=name).best_id]


PAGES = {
    "leagues": Page("student", lambda world: league(world)[:1]),
    "new_league": Page("instructor", slug),
    "lesson_league": Page("student", lambda world: [league(world)[0], world.lesson.slug, "line"], html=False),
    "league_card": Page("student", league, html=False),
    "league": Page("student", league),
    "league_csv": Page("assistant", league, html=False),
    "league_name": Page("student", league, post={"alias": "A name"}),
    "league_build": Page("student", league),
    "league_training": Page("student", league, html=False),
    "league_draft": Page("student", league, post={"tree": "{}", "revision": "0"}),
    "league_enter": Page("student", league, post={"tree": cut(90)}),
    "league_entry": Page("assistant", lambda world: entry(world, "entrant")),
    "league_entry_change": Page("owner", entry, post={"withdrawn": "yes"}),
    "league_moderate": Page("instructor", entry, post={"hidden": "yes"}),
    "league_settings": Page("instructor", league),
    "league_close": Page("instructor", league, post={}),
    "league_remove": Page("instructor", league, post={}),
}
