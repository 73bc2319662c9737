"""A course's settings and dates."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from courseapp.forms.accounts import time_zones
from courseapp.forms.classes import DatesForm, SettingsForm
from courseapp.models.courses import Course
from courseapp.models.enrolments import Role
from courseapp.services.enrolments import member
from courseapp.services.schedule import rescheduling
from courseapp.views.access import Request
from courseapp.views.forms import refusals_on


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
