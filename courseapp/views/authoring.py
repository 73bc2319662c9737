"""Making, copying, importing and exporting courses."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courseapp.content.folder import COURSE_FILE, write_zip
from courseapp.forms.authoring import (
    CopyForm,
    DeleteCourseForm,
    ImportForm,
    NewCourseForm,
    NewLessonForm,
    SourceForm,
)
from courseapp.models.changes import Change
from courseapp.models.enrolments import Role
from courseapp.services import changes, imports
from courseapp.services.deletion import delete_unused
from courseapp.services.enrolments import member, pose_as_student
from courseapp.views.access import Request
from courseapp.views.downloads import attachment
from courseapp.views.forms import refusals_on


def after_change(request: Request, change: Change, page: str, *args: object) -> HttpResponse:
    """On to the preview if the change waits for one, and otherwise back to this page."""
    if not change.applied:
        return redirect(change)
    messages.success(request, "Saved.")
    return redirect(page, change.course.slug, *args)


def new_course(request: Request) -> HttpResponse:
    if not request.user.may_create_courses:
        raise PermissionDenied
    form = NewCourseForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        title = form.cleaned_data["title"]
        with refusals_on(form):
            course = imports.create_course(
                title, form.cleaned_data["folder"] or imports.sample_files(title), request.user
            )
            return redirect("edit_course", course.slug)
    return render(request, "authoring/new_course.html", {"form": form})


def edit_course(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    source = enrolment.course.source
    form = SourceForm(request.POST or None, initial={"text": source, "base": source})
    if form.is_valid():
        texts, base = ({COURSE_FILE: form.cleaned_data[name]} for name in ("text", "base"))
        with refusals_on(form):
            change = changes.propose(
                enrolment.course, request.user, f"Edit to {COURSE_FILE}", texts=texts, edited_from=base
            )
            return after_change(request, change, "edit_course")
    context = {
        "enrolment": enrolment,
        "lessons": enrolment.course.lessons.filter(removed=False).defer("source", "page"),
        "form": form,
        "new_lesson": NewLessonForm(auto_id="lesson_%s"),
    }
    return render(request, "authoring/course.html", context)


def import_course(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            change = imports.import_course(course, form.cleaned_data["folder"], request.user)
            return after_change(request, change, "edit_course")
    context = {"enrolment": enrolment, "form": form, "title": "Import", "button": "Import"}
    return render(request, "courses/form.html", context)


def export_course(request: Request, course: str) -> HttpResponse:
    files = imports.course_files(member(request.user, course, Role.INSTRUCTOR).course)
    return attachment(write_zip(files), f"{course}.zip", "application/zip")


def copy_course(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    form = CopyForm(request.POST or None, initial={"title": enrolment.course.title})
    if form.is_valid():
        with refusals_on(form):
            copy = imports.copy_course(enrolment.course, instructor=request.user, **form.cleaned_data)
            messages.success(request, "The copy is a draft, with the corrected keys and no students.")
            return redirect("course_settings", copy.slug)
    context = {
        "enrolment": enrolment,
        "form": form,
        "title": "Copy for a new term",
        "button": "Make the copy",
    }
    return render(request, "courses/form.html", context)


def delete_course(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    form = DeleteCourseForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            delete_unused(enrolment.course)
            messages.success(request, f"{enrolment.course.title} was deleted.")
            return redirect("home")
    context = {"enrolment": enrolment, "form": form, "title": "Delete the course", "button": "Delete"}
    return render(request, "courses/form.html", context)


@require_POST
def pose(request: Request, course: str) -> HttpResponse:
    pose_as_student(member(request.user, course, Role.ASSISTANT), "on" in request.POST)
    return redirect("course", course)
