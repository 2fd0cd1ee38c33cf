"""A person's REST tokens."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
