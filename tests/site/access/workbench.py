from tests.site.access.rules import Page
from tests.site.workbench import Student, version
from tests.site.world import run_pending


def bench(world):
    return [Student(world.student).open("iris.arff").pk]


def own_file(world):
    return [Student(world.student).upload().pk]


def run(world):
    student = Student(world.student)
    student.open("iris.arff")
    student.start("classify", "ZeroR")
    run_pending()
    return [student.last.token]


PAGES = {
    "workbench": Page("user"),
    "workbench_open": Page("student", lambda world: [world.course.slug, "weather.nominal.arff"], html=False),
    "workbench_dataset": Page("user", lambda world: [version("iris.arff").pk], html=False),
    "workbench_file": Page("owner", own_file),
    "workbench_file_open": Page("owner", own_file, html=False),
    "workbench_file_delete": Page("owner", own_file, post={}),
    "workbench_data": Page("owner", bench),
    "workbench_download": Page("owner", lambda world: [*bench(world), "csv"], html=False),
    "workbench_panel": Page("owner", lambda world: [*bench(world), "classify"]),
    "workbench_history": Page("user"),
    "workbench_two_runs": Page("user", html=False),
    "workbench_run": Page("user", run),
    "workbench_run_change": Page("owner", run, post={}),
    "workbench_run_file": Page("user", lambda world: [*run(world), "iris.arff"], html=False),
    "workbench_run_part": Page("user", lambda world: [*run(world), "predictions"]),
}
