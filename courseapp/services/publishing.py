"""Writing a plan into the database. Only `changes.apply` calls this, under the course's lock."""

from courseapp.content import model as content
from courseapp.content.faults import CourseError
from courseapp.content.folder import COURSE_FILE
from courseapp.models.changes import Change
from courseapp.models.courses import Course, Lesson
from courseapp.models.questions import Question
from courseapp.services import jobs, plans
from courseapp.services.grades import refresh_worth
from courseapp.services.keys import request_diagnosis, request_key
from courseapp.services.leagues import sync_leagues
from courseapp.services.pages import request_figures, write_page
from courseapp.services.plans import Move, Plan, lesson_file
from courseapp.services.revisions import next_revision


def publish(change: Change, plan: Plan) -> None:
    course, parsed, untouched = change.course, plan.parsed, _untouched(change, plan)
    course.title, course.description = parsed.title, parsed.description
    course.source = plan.texts[COURSE_FILE]
    course.save(update_fields=["title", "description", "source"])
    _pin(course, plan, {*change.pins, *(name for lesson in parsed.lessons for name in _datasets_of(lesson))})
    left = {lesson.slug: lesson for lesson in course.lessons.defer("page")}
    for position, new in enumerate(parsed.lessons):
        lesson = left.pop(new.slug, None) or Lesson(course=course, slug=new.slug)
        if new.slug in untouched and lesson.position == position:
            continue
        lesson.position, lesson.removed, lesson.source = position, False, plan.texts[lesson_file(new.slug)]
        lesson.title, lesson.unit, lesson.video, lesson.draft = new.title, new.unit, new.video, new.draft
        _write_lesson(change, plan, lesson, new)
    for lesson in left.values():
        lesson.removed = True
        lesson.save(update_fields=["removed"])
        _revise(change, plan, lesson)
        lesson.questions.update(removed=True)
        sync_leagues(lesson, (), plan.versions)
        refresh_worth(lesson)


def _untouched(change: Change, plan: Plan) -> set[str]:
    """The lessons that an edit to other files leaves as they are, which need no writing."""
    if change.pins or not change.texts:
        return set()
    try:
        before = {lesson.slug: lesson for lesson in plans.parsed(change.course).lessons}
    except CourseError:  # A new course, or one that this change mends.
        return set()
    same = {each.slug for each in plan.parsed.lessons if each == before.get(each.slug)}
    moved = {move.lesson for move in plan.moves}
    return {slug for slug in same - moved if lesson_file(slug) not in change.texts}


def _datasets_of(lesson: content.Lesson) -> set[str]:
    leagues = [name for each in lesson.leagues for name in (each.training, each.test, each.final) if name]
    return {*lesson.datasets, *leagues}


def _pin(course: Course, plan: Plan, names: set[str]) -> None:
    pinned = dict(course.pins.values_list("name", "version_id"))
    for name in names:
        if pinned.get(name) != plan.versions[name].pk:
            course.pins.update_or_create(name=name, defaults={"version": plan.versions[name]})


def _write_lesson(change: Change, plan: Plan, lesson: Lesson, parsed: content.Lesson) -> None:
    figures = request_figures(change.course, parsed, plan.digests(parsed.figures.datasets))
    jobs.retry(figures)
    lesson.figures_job = figures
    lesson.save()
    _revise(change, plan, lesson)
    listed = {new.id: (position, new) for position, new in enumerate(parsed.questions)}
    for question in lesson.questions.all():
        question.removed = question.slug not in listed
        if not question.removed:
            question.position, new = listed[question.slug]
            _diagnose(plan, question, new.diagnosis)
        question.save(update_fields=["removed", "position"])
    write_page(lesson, parsed, figures.result)
    sync_leagues(lesson, parsed.leagues, plan.versions)
    refresh_worth(lesson)


def _revise(change: Change, plan: Plan, lesson: Lesson) -> None:
    for move in plan.moves:
        if move.lesson == lesson.slug:
            _add_revision(change, move, move.question or lesson.questions.create(slug=move.slug))


def _add_revision(change: Change, move: Move, question: Question) -> None:
    revision = next_revision(change, move)
    revision.question = question
    revision.save()
    if revision.keys is None and move.marking.status == "graded":
        revision.job = request_key(revision)
        revision.save(update_fields=["job"])
    Question.objects.filter(pk=question.pk).update(key=revision)


def _diagnose(plan: Plan, question: Question, diagnosis: content.Diagnosis | None) -> None:
    job = request_diagnosis(question, diagnosis, plan.digests(diagnosis.datasets)) if diagnosis else None
    if question.diagnosis_job_id != (job and job.pk):
        question.diagnosis_job, question.near_misses = job, (job and job.result) or {}
        # Only then: a job that stays may be writing its near misses at this moment.
        question.save(update_fields=["diagnosis_job", "near_misses"])
