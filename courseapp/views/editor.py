"""Writing a lesson in the browser."""

from itertools import count

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from courseapp.content.edit import fields_text
from courseapp.errors import Refusal
from courseapp.forms.authoring import NewLessonForm, QuestionForm, RenameForm, SourceForm
from courseapp.models.courses import Lesson
from courseapp.models.enrolments import Enrolment, Role
from courseapp.services import changes
from courseapp.services.datasets import usable_in
from courseapp.services.drafts import draft_of
from courseapp.services.enrolments import member
from courseapp.services.lesson_files import rename_lesson, slug_after
from courseapp.services.plans import lesson_file
from courseapp.views.access import Request
from courseapp.views.authoring import after_change
from courseapp.views.forms import refusals_on


def _lesson(
    request: Request, course: str, slug: str, role: Role = Role.INSTRUCTOR
) -> tuple[Enrolment, Lesson]:
    enrolment = member(request.user, course, role)
    return enrolment, get_object_or_404(enrolment.course.lessons, slug=slug, removed=False)


@require_POST
def new_lesson(request: Request, course: str) -> HttpResponse:
    """Lessons are in the order of their files' names, so the new name sorts after the last."""
    shown = member(request.user, course, Role.INSTRUCTOR).course
    lessons = shown.lessons
    form = NewLessonForm(request.POST)
    if not form.is_valid():
        raise Refusal("A lesson needs a title of at most 150 characters.")
    title, last = form.cleaned_data["title"], lessons.order_by("position").filter(removed=False).last()
    slug = slug_after(list(lessons.values_list("slug", flat=True)), slugify(title)[:50] or "lesson")
    front = fields_text({"title": title, "unit": (last and last.unit) or None, "draft": True})
    texts = {lesson_file(slug): f"---\n{front}---\nWrite the lesson here, in Markdown.\n"}
    changes.propose(shown, request.user, f"New lesson: {title}", texts=texts)
    return redirect("edit_lesson", course, slug)


def edit_lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment, shown = _lesson(request, course, lesson)
    form = SourceForm(request.POST or None, initial={"text": shown.source, "base": shown.source})
    builder = QuestionForm(request.POST if "add" in request.POST else None, use_required_attribute=False)
    builder.offer(usable_in(enrolment.course))
    if form.is_valid() and "add" not in request.POST:
        texts, base = ({lesson_file(lesson): form.cleaned_data[name]} for name in ("text", "base"))
        if base[lesson_file(lesson)] == shown.source.replace("\r\n", "\n"):
            base = {lesson_file(lesson): shown.source}
        with refusals_on(form):
            change = changes.propose(
                enrolment.course, request.user, f"Edit to {shown.title}", texts=texts, edited_from=base
            )
            return after_change(request, change, "edit_lesson", lesson)
    elif form.is_valid() and builder.is_valid():
        text = form.cleaned_data["text"]
        name = next(name for n in count(1) if f"id: {(name := f'q{n}')}" not in text)
        form = SourceForm({**form.cleaned_data, "text": f"{text.rstrip()}\n\n{builder.blocks(name)}"})
        builder = QuestionForm(initial={**builder.cleaned_data, "prompt": ""}, use_required_attribute=False)
        builder.offer(usable_in(enrolment.course))
    text = form.cleaned_data.get("text") if form.is_bound and "text" not in form.errors else None
    context = {
        "enrolment": enrolment,
        "lesson": shown,
        "form": form,
        "builder": builder,
        "draft": draft_of(enrolment.course, lesson, text),
    }
    return render(request, "authoring/lesson.html", context)


@require_POST
def preview_lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment, shown = _lesson(request, course, lesson)
    form = SourceForm(request.POST)
    if not form.is_valid():
        return HttpResponse(status=204)
    draft = draft_of(enrolment.course, lesson, form.cleaned_data["text"])
    return render(request, "authoring/draft.html", {"enrolment": enrolment, "lesson": shown, "draft": draft})


@require_POST
def remove_lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment, shown = _lesson(request, course, lesson)
    texts = {lesson_file(lesson): None}
    change = changes.propose(enrolment.course, request.user, f"Removal of {shown.title}", texts=texts)
    return after_change(request, change, "edit_course")


def rename(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment, shown = _lesson(request, course, lesson)
    form = RenameForm(request.POST or None, initial={"slug": lesson})
    if form.is_valid():
        with refusals_on(form):
            if form.has_changed():
                rename_lesson(shown, form.cleaned_data["slug"], request.user)
            return redirect("edit_course", course)
    context = {"enrolment": enrolment, "form": form, "title": f"Move {shown.title}", "button": "Rename"}
    return render(request, "courses/form.html", context)


def print_lesson(request: Request, course: str, lesson: str) -> HttpResponse:
    enrolment, shown = _lesson(request, course, lesson, Role.ASSISTANT)
    context = {"enrolment": enrolment, "lesson": shown, "draft": draft_of(enrolment.course, lesson)}
    return render(request, "authoring/print.html", context)
