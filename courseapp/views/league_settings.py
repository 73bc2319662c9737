"""An instructor makes, changes, closes or removes a league."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from courseapp.forms.league import LeagueForm
from courseapp.models.enrolments import Role
from courseapp.models.league import League
from courseapp.services import leagues
from courseapp.services.enrolments import member
from courseapp.views.access import Request
from courseapp.views.forms import refusals_on
from courseapp.views.league import open_league


def settings(request: Request, course: str, league: int | None = None) -> HttpResponse:
    if league is None:
        enrolment = member(request.user, course, Role.INSTRUCTOR)
        edited = League(course=enrolment.course)
    else:
        enrolment, edited = open_league(request, course, Role.INSTRUCTOR, pk=league)
    context = {"enrolment": enrolment, "course": course, "league": league, "is_closed": edited.is_closed}
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = LeagueForm(*sent, instance=edited)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            if upload := form.cleaned_data.get("upload"):
                edited.final = leagues.upload_final(
                    enrolment.course, upload.name, upload.read(), request.user
                )
            leagues.save_league(edited)
            messages.success(request, "Saved.")
            return redirect(edited)
    return render(request, "league/settings.html", context | {"form": form})


@require_POST
def close(request: Request, course: str, league: int) -> HttpResponse:
    _, found = open_league(request, course, Role.INSTRUCTOR, pk=league)
    leagues.close(found)
    return redirect(found)


@require_POST
def remove(request: Request, course: str, league: int) -> HttpResponse:
    leagues.remove(open_league(request, course, Role.INSTRUCTOR, pk=league)[1])
    messages.success(request, "The league is removed.")
    return redirect("leagues", course)
