"""Rendering lessons ahead of time, so that showing one runs no Markdown and no experiment."""

import msgspec
from django.db import transaction

from courseapp.content import model as content
from courseapp.content.figures import compute_figures
from courseapp.content.render import render_lesson
from courseapp.models.courses import Course, Lesson
from courseapp.models.jobs import Job
from courseapp.services import plans
from courseapp.services.jobs import job_kind
from courseapp.services.lab import SiteLab
from engine import VERSION
from engine.arrays import Json


def request_figures(course: Course, parsed: content.Lesson, datasets: dict[str, str]) -> Job:
    payload = {
        "course": course.pk,
        "figures": msgspec.to_builtins(parsed.figures),
        "datasets": datasets,
        "engine": VERSION,
    }
    return figures_job.request(payload, f"Figures for {parsed.slug}", course=course)


@job_kind("figures")
def figures_job(job: Job) -> Json:
    wanted = msgspec.convert(job.payload["figures"], content.Figures)
    figures = compute_figures(wanted, SiteLab(job.payload["datasets"]))
    with transaction.atomic():
        # Under the course's lock, a change being applied either sees this result or is seen here.
        course = Course.objects.select_for_update(no_key=True).filter(pk=job.payload["course"]).first()
        Job.objects.filter(pk=job.pk).update(result=figures)
        if course is not None:
            lessons = {each.slug: each for each in plans.parsed(course).lessons}
            for lesson in course.lessons.filter(figures_job=job, removed=False):
                write_page(lesson, lessons[lesson.slug], figures)
    return figures


def write_page(lesson: Lesson, parsed: content.Lesson, figures: Json | None) -> None:
    page = render_lesson(parsed, figures)
    stored = msgspec.to_builtins(msgspec.structs.replace(page, questions={}))
    ready = figures is not None or parsed.figures == content.Figures()
    Lesson.objects.filter(pk=lesson.pk).update(page=stored, has_figures=ready)
    for slug, text in page.questions.items():
        lesson.questions.filter(slug=slug).update(text=msgspec.to_builtins(text))
