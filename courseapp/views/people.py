"""A course's people and its settings."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from courseapp.forms.accounts import time_zones
from courseapp.forms.classes import AddPersonForm, DatesForm, RosterForm, SettingsForm
from courseapp.models.courses import Course, joining_code
from courseapp.models.enrolments import Role
from courseapp.services.enrolments import member
from courseapp.services.gradebook import matching
from courseapp.services.people import add_person, add_students
from courseapp.services.rosters import read_roster
from courseapp.services.schedule import rescheduling
from courseapp.views.access import Request
from courseapp.views.forms import refusals_on


def people(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    shown, report = enrolment.course, None
    person = AddPersonForm(request.POST if "email" in request.POST else None)
    roster = RosterForm(*((request.POST, request.FILES) if "upload" in request.POST else ()))
    if person.is_valid():
        with refusals_on(person):
            messages.success(request, add_person(shown, **person.cleaned_data))
            return redirect("people", course)
    if roster.is_valid():
        with refusals_on(roster):
            report = add_students(shown, read_roster(roster.cleaned_data["roster"]))
    search = request.GET.get("q", "")
    members = matching(shown.enrolments.exclude(role=Role.VISITING_ADMIN), search).select_related("user")
    context = {
        "enrolment": enrolment,
        "page": Paginator(members.order_by("-role", "user__name", "pk"), 50).get_page(
            request.GET.get("page")
        ),
        "search": search,
        "invitations": Paginator(shown.invitations.order_by("email"), 200).page(1),
        "person": person,
        "roster": roster,
        "report": report,
    }
    return render(request, "classes/people.html", context)


@require_POST
def uninvite(request: Request, course: str) -> HttpResponse:
    invitations = member(request.user, course, Role.INSTRUCTOR).course.invitations
    invitations.filter(email=request.POST.get("email", "").replace("\0", "")).delete()
    return redirect("people", course)


@require_POST
def new_code(request: Request, course: str) -> HttpResponse:
    shown = member(request.user, course, Role.INSTRUCTOR).course
    Course.objects.filter(pk=shown.pk).update(code=joining_code())
    return redirect("people", course)


def course_settings(request: Request, course: str) -> HttpResponse:
    enrolment = member(request.user, course, Role.INSTRUCTOR)
    shown, given = Course.objects.get(pk=enrolment.course_id), request.POST or None
    zone = request.POST.get("time_zone")
    with timezone.override(zone if zone in time_zones() else shown.time_zone):
        form = SettingsForm(given, instance=shown)
        lessons = shown.lessons.filter(removed=False).defer("source", "page")
        dates = [DatesForm(given, instance=lesson, prefix=str(lesson.pk)) for lesson in lessons]
        if all([form.is_valid(), *(each.is_valid() for each in dates)]):
            with refusals_on(form):
                _save_settings(form, dates)
                messages.success(request, "Saved.")
                return redirect("course_settings", course)
        return render(
            request, "classes/settings.html", {"enrolment": enrolment, "form": form, "dates": dates}
        )


def _save_settings(form: SettingsForm, dates: list[DatesForm]) -> None:
    changed = {name for each in (form, *dates) for name in each.changed_data}
    moves_scores = changed & {"release_at", "due_at", "late_penalty", "time_zone"}
    may_lower = form.cleaned_data["may_lower"]
    with rescheduling(form.instance, may_lower=may_lower) if moves_scores else transaction.atomic():
        form.instance.save(update_fields=SettingsForm.Meta.fields)
        for each in dates:
            if each.has_changed():
                each.instance.save(update_fields=DatesForm.Meta.fields)
