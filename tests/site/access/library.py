from courseapp.models.datasets import Dataset
from courseapp.models.jobs import Job
from tests.site.access.rules import Page
from tests.site.datasets import BOATS, add, handed_out, uploaded


def own(world):
    return [add("boats.arff", BOATS, world.course).pk]


def listed(world):
    return [handed_out(world, add("boats.arff", BOATS, world.course)).pk]


def sealed(world):
    return [add("final.arff", BOATS, world.course, Dataset.Visibility.SEALED).pk]


def public(world):
    return [world.course.pins.get(name="weather.nominal.arff").version_id]


def newer(world):
    version = add("weather.nominal.arff", BOATS)
    return [version.pk, world.course.slug]


def draft(world):
    return [uploaded(world.admin, BOATS + b"Gull,motor,NA,1\n").pk]


PAGES = {
    "library": Page("user"),
    "credits": Page("anyone"),
    "dataset_upload": Page("teacher"),
    "dataset_draft": Page("admin", draft),
    "dataset_discard": Page("admin", draft, post={}),
    "dataset": Page("student", listed),
    "dataset_rows": Page("assistant", sealed),
    "dataset_edit": Page("instructor", own),
    "dataset_scatter": Page("user", public),
    "dataset_health": Page("student", listed),
    "dataset_versions": Page("user", lambda world: newer(world)[:1]),
    "dataset_upload_version": Page("admin", public),
    "dataset_filter": Page("teacher", public),
    "dataset_download": Page("assistant", lambda world: [*sealed(world), "csv"], html=False),
    "dataset_settings": Page("instructor", own),
    "dataset_delete": Page("instructor", own, post={}),
    "dataset_move": Page("instructor", newer, post={}),
    "admin_home": Page("admin"),
    "admin_users": Page("admin"),
    "admin_user": Page("admin", lambda world: [world.student.pk]),
    "admin_jobs": Page("admin"),
    "admin_retry": Page("admin", post={}),
    "admin_job": Page("admin", lambda world: [Job.objects.first().pk], post={"retry": "1"}),
}
