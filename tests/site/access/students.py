from courseapp.services.accounts import first_admin_token
from tests.site.access.rules import Page, question, slug

PAGES = {
    "home": Page("anyone"),
    "healthz": Page("anyone", html=False),
    "first_admin": Page("token", lambda world: [first_admin_token() or "used"]),
    "profile": Page("user"),
    "course": Page("anyone", slug),
    "join": Page("user", slug, post={}),
    "dismiss_notices": Page("student", slug, post={}),
    "lesson": Page("student", lambda world: [world.course.slug, world.lesson.slug]),
    "answer": Page("student", question, post={"answer": "50"}),
    "card": Page("student", question, html=False),
    "course_dataset": Page("student", lambda world: [world.course.slug, "weather.nominal.arff"], html=False),
}
