"""The first admin. There is no default password: a link that works once makes the account."""

from datetime import timedelta

from django.core import signing

from courseapp.models.users import User

_signer = signing.TimestampSigner(salt="first-admin")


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
