"""Adding to the library: upload or derive, preview, publish."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from courseapp.forms.library import ColumnsForm, FiltersForm, NewDatasetForm, UploadForm
from courseapp.forms.reading import ChoicesForm
from courseapp.models.datasets import Dataset, DatasetVersion
from courseapp.models.library import DatasetDraft
from courseapp.services import dataset_drafts as drafts
from courseapp.services.dataset_drafts import Preview, Recipe
from courseapp.services.datasets import load, visible_to
from courseapp.services.library import managed_courses, may_add, may_manage
from courseapp.services.workbench.waiting import wait_for
from courseapp.views.access import Request
from courseapp.views.dataset_parts import edits_from, table_part
from courseapp.views.forms import refusals_on
from courseapp.views.library import version_page, visible_version
from courseapp.views.library_settings import managed_version
from courseapp.views.lists import asked
from engine.data.edit import apply_edits
from engine.errors import EngineError
from engine.filters.base import Filter
from engine.schemes.options import options_of, summary_of
from engine.schemes.registry import all_schemes, short_name


def _require_adder(request: Request) -> None:
    if not may_add(request.user):
        raise PermissionDenied


def upload(request: Request, version: int | None = None) -> HttpResponse:
    _require_adder(request)
    parent = None if version is None else managed_version(request, version)
    course = managed_courses(request.user).filter(slug=asked(request, "course")).first()
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        draft = DatasetDraft(
            author=request.user, course=course, parent=parent, name=file.name[-200:], is_upload=True
        )
        draft.file = file.read()
        recipe = Recipe(class_name=load(parent.content_id).attributes[-1].name if parent else "")
        with refusals_on(form):
            return redirect(drafts.start(draft, recipe))
    return render(request, "library/upload.html", {"form": form, "parent": parent, "course": course})


def _derive(request: Request, parent: DatasetVersion, recipe: Recipe) -> HttpResponse:
    """Edited cells usually mend a dataset, whereas filters usually make another."""
    details = {"target": "new"} if recipe.filters else {}
    draft = DatasetDraft(author=request.user, parent=parent, name=parent.dataset.name, details=details)
    return redirect(drafts.start(draft, recipe))


def filter_rows(request: Request, version: int) -> HttpResponse:
    _require_adder(request)
    shown = visible_version(request, version)
    form = FiltersForm(request.POST or None, initial={"filters": request.GET.get("filters", "")})
    if form.is_valid():
        with refusals_on(form):
            return _derive(request, shown, Recipe(filters=form.cleaned_data["filters"]))
    known = [(short_name(each), summary_of(each), options_of(each)) for each in all_schemes(Filter)]
    return version_page(
        request, shown, "filter", form=form, known=sorted(known, key=lambda each: each[0].lower())
    )


def edit_cells(request: Request, version: int) -> HttpResponse:
    _require_adder(request)
    shown = visible_version(request, version)
    data, error = load(shown.content_id), ""
    if request.method == "POST":
        try:
            if edits := edits_from(request, data):
                apply_edits(data, edits)
                return _derive(request, shown, Recipe(edits=tuple(edits)))
            error = "No cell was changed."
        except EngineError as refused:
            error = str(refused)
    return version_page(request, shown, "rows", editing=True, error=error, **table_part(request, data))


def draft(request: Request, draft: int) -> HttpResponse:
    _require_adder(request)
    shown = get_object_or_404(drafts.drafts_of(request.user), pk=draft)
    if shown.parent_id:
        get_object_or_404(visible_to(request.user), pk=shown.parent_id)
    if shown.job and shown.job.is_pending:
        wait_for(shown.job)
        shown = get_object_or_404(drafts.drafts_of(request.user), pk=draft)
    preview = drafts.preview_of(shown)
    context = {"draft": shown, "job": shown.job}
    if preview is None or (shown.job and shown.job.is_pending):
        return render(request, "library/draft_waiting.html", context)
    return _preview(request, shown, preview, context)


def _preview(
    request: Request, shown: DatasetDraft, preview: Preview, context: dict[str, Any]
) -> HttpResponse:
    given, parent = request.POST or None, shown.parent
    choices = ChoicesForm(preview.found, given) if preview.found else None
    columns = ColumnsForm(preview, given)
    may_version = parent is not None and may_manage(request.user, parent.dataset)
    as_new = not may_version or (given or shown.details).get("target") == "new"
    details = NewDatasetForm(shown, given if as_new else None)
    if columns.is_valid() and (choices is None or choices.is_valid()):
        recipe = replace(drafts.recipe_of(shown), **columns.chosen())
        recipe = replace(recipe, choices=choices.choices()) if choices else recipe
        if "publish" not in request.POST or not _is_previewed(shown, recipe, preview):
            typed = {name: request.POST.get(name, "") for name in ("target", *details.fields)}
            shown.details = {name: text.replace("\0", "") for name, text in typed.items() if text}
            drafts.revise(shown, recipe)
            return redirect(f"{shown.get_absolute_url()}{'?unseen' * ('publish' in request.POST)}")
        if not as_new or details.is_valid():
            with refusals_on(columns):
                dataset = parent.dataset if parent and not as_new else details.filled(Dataset())
                version = drafts.publish(shown, dataset, request.POST.get("digest", ""))
                return _after_publishing(request, version, shown)
    context |= {
        "preview": preview,
        "steps": drafts.steps_of(shown, preview),
        "choices_form": choices,
        "columns_form": columns,
        "details": details,
        "may_version": may_version,
        "as_new": as_new,
        **table_part(request, drafts.first_rows(shown)),
    }
    return render(request, "library/draft.html", context)


def _after_publishing(request: Request, version: DatasetVersion, shown: DatasetDraft) -> HttpResponse:
    """Back to the course that it was uploaded for, or on to moving the courses that use an older version."""
    dataset = version.dataset
    if shown.course and shown.course == dataset.course and not dataset.is_sealed:
        messages.success(
            request, f"Published {version}. Add a lesson, or open one, to ask a question about it."
        )
        return redirect("edit_course", shown.course.slug)
    if version.number > 1:
        messages.success(request, f"Published {version}. Each course keeps its version until you move it.")
        return redirect("dataset_versions", version.pk)
    messages.success(request, f"Published {version}.")
    return redirect(version)


def _is_previewed(shown: DatasetDraft, recipe: Recipe, preview: Preview) -> bool:
    same_reading = preview.found is None or preview.found.choices == recipe.choices
    same_columns = (recipe.class_name, recipe.left_out) == (preview.class_name, preview.left_out)
    return same_reading and same_columns and bool(shown.job and shown.job.is_done)


@require_POST
def discard(request: Request, draft: int) -> HttpResponse:
    shown = get_object_or_404(drafts.drafts_of(request.user), pk=draft)
    drafts.discard(shown)
    return redirect(_start_of(shown) if "again" in request.POST else "library")


def _start_of(shown: DatasetDraft) -> str:
    if shown.parent_id is None:
        return reverse("dataset_upload", query={"course": shown.course.slug} if shown.course else None)
    if shown.is_upload:
        return reverse("dataset_upload_version", args=[shown.parent_id])
    recipe = drafts.recipe_of(shown)
    if recipe.edits:
        return reverse("dataset_edit", args=[shown.parent_id])
    return reverse("dataset_filter", args=[shown.parent_id], query={"filters": "\n".join(recipe.filters)})
