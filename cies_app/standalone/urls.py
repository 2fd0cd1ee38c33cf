from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language

from cies_app.standalone.accounts import first_administrator, password_reset, sign_in
from cies_app.standalone.serving import error_pages, health

handler500 = error_pages.server_error

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("accounts/sign-in/", sign_in.SignIn.as_view(), name="login"),
    path("accounts/sign-out/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", sign_in.ChangePassword.as_view(), name="password_change"),
    path("accounts/reset/", password_reset.AskForLink.as_view(), name="password_reset"),
    path("accounts/reset/sent/", password_reset.LinkAskedFor.as_view(), name="password_reset_done"),
    path(
        "accounts/reset/<slug:uidb64>/<slug:token>/",
        password_reset.ChoosePassword.as_view(),
        name="password_reset_confirm",
    ),
    path(
        "first-administrator/<slug:token>/", first_administrator.welcome, name="first_administrator"
    ),
    path("language/", set_language, name="choose_language"),
    path("admin/", admin.site.urls),
    path("", include("cies_app.urls")),
]
