from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from courseapp.models.statements import Statement
from courseapp.services.completion import issue_statement
from courseapp.services.enrolments import member
from courseapp.views.access import Request


@require_POST
def finish(request: Request, course: str) -> HttpResponse:
    return redirect(issue_statement(member(request.user, course)))


@login_not_required
def statement(request: HttpRequest, statement: UUID) -> HttpResponse:
    context = {
        "statement": get_object_or_404(Statement, pk=statement),
        "link": request.build_absolute_uri(request.path),
    }
    return render(request, "courses/statement.html", context)
