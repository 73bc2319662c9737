"""Who a request comes from."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from allauth.core import context
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.contrib.sessions.models import Session
from django.db.models import Exists
from django.http import HttpRequest

from courseapp.models.users import User
from courseapp.services.accounts import hand_to_owner


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        """The cache may have missed a logout, so the query for the user also asks if the session lives."""
        if context.request is None:
            return None
        session = context.request.session
        lives = Exists(Session.objects.filter(pk=session.session_key))
        user = next(iter(User.objects.filter(lives, pk=user_id, is_active=True)), None)
        if user is None:
            session.flush()
        return user


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def authenticate_by_email(self, sociallogin: SocialLogin) -> Any:
        """Called at each person's first login through the provider."""
        for address in sociallogin.email_addresses:
            if address.verified:
                hand_to_owner(address.email.lower())
        return super().authenticate_by_email(sociallogin)

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, str]) -> User:
        user: User = super().populate_user(request, sociallogin, data)
        name = data.get("name") or f"{data.get('first_name') or ''} {data.get('last_name') or ''}"
        user.name = name.strip()[:150]
        return user
