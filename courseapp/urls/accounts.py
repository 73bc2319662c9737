from django.urls import include, path

from courseapp.views import accounts, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("setup/<str:token>/", accounts.first_admin, name="first_admin"),
    path("accounts/profile/", accounts.profile, name="profile"),
    path("accounts/", include("allauth.urls")),
]
