"""The site's accounts and its job queue."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from courseapp.forms.admin import RightsForm
from courseapp.models.courses import Course
from courseapp.models.datasets import Dataset
from courseapp.models.enrolments import Role
from courseapp.models.jobs import Job
from courseapp.models.users import User
from courseapp.services import jobs
from courseapp.services.admin import password_reset_path, save_rights
from courseapp.views.access import Request, require_admin
from courseapp.views.forms import refusals_on

PAGE = 50


def home(request: Request) -> HttpResponse:
    require_admin(request)
    students = Count("enrolments", filter=Q(enrolments__role=Role.STUDENT, enrolments__active=True))
    counts = _job_counts()
    context = {
        "users": User.objects.count(),
        "datasets": Dataset.objects.filter(archived=False).count(),
        "courses": Course.objects.annotate(students=students).order_by("title"),
        "pending": sum(counts[state] for state in Job.PENDING),
        "failed": counts[Job.State.FAILED],
    }
    return render(request, "admin/home.html", context)


def users(request: Request) -> HttpResponse:
    require_admin(request)
    search = request.GET.get("q", "").replace("\0", "").strip()
    found = User.objects.filter(Q(name__icontains=search) | Q(email__icontains=search))
    page = Paginator(found.order_by("-is_admin", "-is_teacher", "name", "pk"), PAGE)
    return render(
        request, "admin/users.html", {"page": page.get_page(request.GET.get("page")), "search": search}
    )


@never_cache
def user(request: Request, user: int) -> HttpResponse:
    require_admin(request)
    shown, link = get_object_or_404(User, pk=user), ""
    saving = request.method == "POST" and "reset" not in request.POST
    form = RightsForm(request.POST if saving else None, instance=User.objects.get(pk=user))
    if form.is_valid():
        with refusals_on(form):
            save_rights(form.instance)
            messages.success(request, f"Saved {shown}.")
            stepped_down = shown == request.user and not form.instance.is_admin
            return redirect("home" if stepped_down else "admin_users")
    if "reset" in request.POST:
        link = request.build_absolute_uri(settings.PUBLIC_URL + password_reset_path(shown))
    context = {
        "person": shown,
        "form": form,
        "link": link,
        "link_days": settings.PASSWORD_RESET_TIMEOUT // (24 * 3600),
        "enrolments": shown.enrolments.exclude(role=Role.VISITING_ADMIN).select_related("course"),
    }
    return render(request, "admin/user.html", context)


def queue(request: Request) -> HttpResponse:
    require_admin(request)
    counts, state = _job_counts(), request.GET.get("state", "")
    found = Job.objects.select_related("course", "owner").defer("payload", "result").order_by("-pk")
    found = found.filter(state=state) if state in counts else found
    context = {
        "page": Paginator(found, PAGE).get_page(request.GET.get("page")),
        "counts": counts,
        "state": state if state in counts else "",
    }
    return render(request, "admin/jobs.html", context)


@require_POST
def change_job(request: Request, job: int) -> HttpResponse:
    require_admin(request)
    shown = get_object_or_404(Job, pk=job)
    (jobs.retry if "retry" in request.POST else jobs.cancel)(shown)
    messages.info(request, f"Job {shown.pk} is {shown.state}: {shown.label}")
    return redirect(f"{reverse('admin_jobs')}?{request.GET.urlencode()}")


def _job_counts() -> dict[str, int]:
    return dict.fromkeys(Job.State.values, 0) | dict(Job.objects.values_list("state").annotate(Count("pk")))
