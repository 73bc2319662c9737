"""The Data panel: looking at the open dataset, and changing it."""

from pathlib import PurePath
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from courseapp.errors import Refusal
from courseapp.forms.workbench.mining import FilterForm
from courseapp.forms.workbench.schemes import fields_of
from courseapp.models.workbench import Bench
from courseapp.services.dataset_reports import health
from courseapp.services.datasets import EXPORTS
from courseapp.services.workbench import benches
from courseapp.services.workbench.waiting import wait_for
from courseapp.views import dataset_parts
from courseapp.views.access import Request, is_htmx
from courseapp.views.downloads import attachment
from courseapp.views.workbench.access import own_bench
from courseapp.views.workbench.panels import bench_context
from engine.errors import EngineError
from engine.schemes.parse import parse_scheme

PARTS = {
    "attributes": dataset_parts.attributes_part,
    "rows": dataset_parts.table_part,
    "plot": dataset_parts.scatter_part,
}
MOST_CHECKED = 1_500_000
"""Values. Checking more would hold up the page."""


def data_panel(request: Request, bench: int) -> HttpResponse:
    opened, posted = own_bench(request, bench), request.method == "POST"
    form = FilterForm(request.POST.dict() if "filter" in request.POST else None)
    if "fields" in request.GET:
        return render(request, "workbench/fields/schemes.html", {"form": form})
    fault = ""
    if posted:
        try:
            _change(request, opened, form)
        except (EngineError, Refusal) as error:
            fault = str(error)
        else:
            return redirect(request.get_full_path())
    if (waiting := benches.unfinished(opened)) and waiting.job and wait_for(waiting.job):
        waiting = benches.unfinished(opened)
    if is_htmx(request) and not (waiting and waiting.job and waiting.job.is_pending):
        return HttpResponse(headers={"HX-Refresh": "true"})
    if waiting and not posted:
        form = FilterForm(fields_of(parse_scheme(waiting.label), "filter"))
    context = bench_context(request, opened) | {"form": form, "fault": fault, "waiting": waiting}
    if is_htmx(request):
        return render(request, "workbench/filtering.html", context)
    return render(request, "workbench/data.html", context | _looking(request, opened))


def _change(request: Request, bench: Bench, form: FilterForm) -> None:
    given = request.POST
    if given.get("undo", "").isdecimal():
        benches.undo(bench, int(given["undo"][:18]))
    elif given.get("step") != str(bench.step.pk):
        raise Refusal("The data had changed since that page was shown, so nothing was done. Here it is now.")
    elif "filter" in given:
        if not (text := FilterForm(form.with_pasted(form.typed)).editors[0].checked()):
            raise Refusal("Choose a filter first.")
        benches.add_filter(bench, text)
    elif "class_name" in given:
        benches.choose_class(bench, given["class_name"])
    else:
        benches.edit_cells(bench, dataset_parts.edits_from(request, benches.data_of(bench.step)))


def _looking(request: Request, bench: Bench) -> dict[str, Any]:
    data = benches.data_of(bench.step)
    view = request.GET["view"] if request.GET.get("view") in PARTS else "attributes"
    checked = view == "attributes" and data.values.size <= MOST_CHECKED
    return {"view": view, "findings": health(data) if checked else [], **PARTS[view](request, data)}


def download(request: Request, bench: int, kind: str) -> HttpResponse:
    opened = own_bench(request, bench)
    if kind not in EXPORTS:
        raise Http404
    name = PurePath(benches.file_name(opened, opened.step.digest)).with_suffix(f".{kind}").name
    return attachment(EXPORTS[kind](opened.step.digest), name, "text/plain; charset=utf-8")
