from django.conf import settings
from django.urls import include, path

from courseapp.views import accounts, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("setup/<str:token>/", accounts.first_admin, name="first_admin"),
    path("accounts/profile/", accounts.profile, name="profile"),
    path("accounts/data/", accounts.download_data, name="download_data"),
    path("accounts/delete/", accounts.delete_account, name="delete_account"),
    path("accounts/email/", accounts.change_email, name="account_email"),
    path("accounts/", include("allauth.urls")),
]
if settings.OIDC_URL:
    urlpatterns.insert(0, path("accounts/oidc/<provider_id>/login/", accounts.single_sign_on))
