from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language

from cies_app.standalone import accounts, first_administrator, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("accounts/sign-in/", accounts.SignIn.as_view(), name="login"),
    path("accounts/sign-out/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path(
        "first-administrator/<slug:token>/", first_administrator.welcome, name="first_administrator"
    ),
    path("language/", set_language, name="choose_language"),
    path("admin/", admin.site.urls),
    path("", include("cies_app.urls")),
]
