"""Whose address can be believed, and the first admin, who is made by a link that works once."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core import signing
from django.db import transaction
from django.db.models import F, QuerySet

from courseapp.models.users import User

_signer = signing.TimestampSigner(salt="first-admin")


def confirmed_users() -> QuerySet[User]:
    """Those who have shown that their address is theirs. Without an email server, few have."""
    return User.objects.filter(emailaddress__email=F("email"), emailaddress__verified=True)


def is_confirmed(user: User) -> bool:
    return confirmed_users().filter(pk=user.pk).exists()


@transaction.atomic
def retype_address(user: User, email: str) -> EmailAddress:
    """Put one unconfirmed address in place of another, which earns no more than signing up with it would."""
    EmailAddress.objects.filter(user=user).delete()
    user.email = email
    user.save(update_fields=["email"])
    return EmailAddress.objects.create(user=user, email=email, primary=True)


@transaction.atomic
def hand_to_owner(email: str) -> None:
    """The address's owner has come. Whoever only typed it loses every way into the account that has it."""
    EmailAddress.objects.filter(email=email, verified=False).exclude(user__email=email).delete()
    for user in User.objects.filter(email=email).exclude(pk__in=confirmed_users()):
        user.set_unusable_password()  # This ends its sessions too.
        user.save(update_fields=["password"])
        SocialAccount.objects.filter(user=user).delete()
        EmailAddress.objects.update_or_create(user=user, email=email, defaults={"verified": True})


def first_admin_token() -> str | None:
    return None if _has_admin() else _signer.sign("admin")


def may_become_first_admin(token: str) -> bool:
    try:
        _signer.unsign(token, max_age=timedelta(days=2))
    except signing.BadSignature:
        return False
    return not _has_admin()


def _has_admin() -> bool:
    return User.objects.filter(is_admin=True).exists()
