"""A course's people and its roster."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from courseapp.forms.classes import AddPersonForm, RosterForm
from courseapp.models.courses import Course, joining_code
from courseapp.models.enrolments import Role
from courseapp.services.enrolments import admit, claimants, member
from courseapp.services.gradebook import matching
from courseapp.services.people import add_person, add_students
from courseapp.services.rosters import read_roster
from courseapp.views.access import Request, public_address
from courseapp.views.forms import refusals_on
from courseapp.views.lists import asked, page_of

ADMITTED_AT_ONCE = 500
"""Within the number of fields that Django takes in a form."""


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
    search, waiting = asked(request, "q"), claimants(shown)
    members = matching(shown.enrolments.exclude(role=Role.VISITING_ADMIN), search).select_related("user")
    invited = shown.invitations.filter(
        Q(email__icontains=search) | Q(name__icontains=search) | Q(student_number__icontains=search)
    )
    context = {
        "enrolment": enrolment,
        "address": public_address(request, shown.get_absolute_url()),
        "search": search,
        "page": page_of(request, members.order_by("-role", "user__name", "pk")),
        "invitations": page_of(request, invited.order_by("email"), parameter="addresses"),
        "waiting": page_of(request, waiting.order_by("email"), ADMITTED_AT_ONCE, "accounts"),
        "person": person,
        "roster": roster,
        "report": report,
    }
    return render(request, "classes/people.html", context)


@require_POST
def let_in(request: Request, course: str) -> HttpResponse:
    shown = member(request.user, course, Role.INSTRUCTOR).course
    ticked = set(request.POST.getlist("user"))
    count = admit(shown, [pk for pk in claimants(shown).values_list("pk", flat=True) if str(pk) in ticked])
    messages.success(request, f"Enrolled {count} student{pluralize(count)}.")
    return redirect("people", course)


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
