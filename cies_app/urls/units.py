"""Running a teaching unit."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
