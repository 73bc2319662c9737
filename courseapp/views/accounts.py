"""The account's pages that allauth doesn't have."""

from allauth.account.forms import SignupForm
from allauth.account.models import EmailAddress
from allauth.account.views import email as allauth_email
from csp.decorators import csp_replace
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache

from courseapp.errors import Refusal
from courseapp.forms.accounts import LeavingForm, ProfileForm
from courseapp.services import personal_data
from courseapp.services.accounts import may_become_first_admin
from courseapp.views.access import Request
from courseapp.views.downloads import attachment
from courseapp.views.forms import refusals_on


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not may_become_first_admin(token):
        message = (
            "This link has been used or has expired. While a site has no admin, each start prints a new one."
        )
        return render(request, "refusal.html", {"message": message}, status=404)
    form = SignupForm(request.POST or None)
    form.fields["name"].help_text = ""
    if form.is_valid() and form.account_already_exists:
        form.add_error("email", "An account has this address already.")
    if not form.is_valid():
        return render(request, "account/first_admin.html", {"form": form})
    with transaction.atomic():
        user = form.save(request)
        user.is_admin = True
        user.save(update_fields=["is_admin"])
        EmailAddress.objects.filter(user=user).update(verified=True)
    login(request, user)
    messages.success(request, "You are this site's admin.")
    return redirect("home")


def profile(request: Request) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("profile")
    return render(request, "account/profile.html", {"form": form})


def change_email(request: Request) -> HttpResponse:
    """allauth would let an account switch to an address that it hasn't confirmed."""
    if "action_primary" in request.POST:
        raise Refusal("A new address takes effect when you open the link that confirms it.")
    response: HttpResponse = allauth_email(request)
    return response


@never_cache
def download_data(request: Request) -> HttpResponse:
    return attachment(personal_data.archive(request.user), "tenfold-data.zip", "application/zip")


def delete_account(request: Request) -> HttpResponse:
    form = LeavingForm(request, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            personal_data.delete_account(request.user)
            logout(request)
            messages.success(request, "Your account has been deleted.")
            return redirect("home")
    context = {"form": form, "obstacle": personal_data.obstacle_to_leaving(request.user)}
    return render(request, "account/delete.html", context)


@login_not_required
@csp_replace({"form-action": None})  # type: ignore[arg-type]
def single_sign_on(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Browsers hold every redirect after a form to form-action, and a provider may pass on to other hosts.

    This page's one form has only a button.
    """
    # Imported late, since its libraries are slow to load and most sites have no provider.
    view = import_string("allauth.socialaccount.providers.openid_connect.views.login")
    response: HttpResponse = view(request, provider_id)
    return response
