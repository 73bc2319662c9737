from allauth.account.forms import SignupForm
from allauth.account.models import EmailAddress
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.forms.accounts import ProfileForm
from courseapp.services.accounts import may_become_first_admin
from courseapp.views.access import Request


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not may_become_first_admin(token):
        message = (
            "This link has been used or has expired. While a site has no admin, each start prints a new one."
        )
        return render(request, "refusal.html", {"message": message}, status=404)
    form = SignupForm(request.POST or None)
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
