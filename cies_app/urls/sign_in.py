"""Single sign-on, and launches from an LMS."""

from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

from cies_app.views.accounts.single_sign_on import single_sign_on

urlpatterns: list[URLPattern | URLResolver] = [
    path("single-sign-on/", single_sign_on, name="single_sign_on")
]
if apps.is_installed("cies_app.lti"):
    urlpatterns.append(path("lti/", include("cies_app.lti.urls")))
