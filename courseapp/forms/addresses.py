from allauth.account.forms import AddEmailForm
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import messages
from django.http import HttpRequest

from courseapp.models.users import User
from courseapp.services.accounts import is_confirmed, retype_address


class ChangeAddressForm(AddEmailForm):  # type: ignore[misc]
    """allauth's form expects a confirmed address, and would leave any other account with none at all."""

    def clean_email(self) -> str:
        email: str = super().clean_email()
        if not is_confirmed(self.user) and User.objects.filter(email=email).exists():
            raise forms.ValidationError("An account has this address already.")
        return email

    def save(self, request: HttpRequest) -> EmailAddress:
        if is_confirmed(self.user):
            return super().save(request)
        messages.success(request, f"You now log in as {self.cleaned_data['email']}.")
        return retype_address(self.user, self.cleaned_data["email"])
