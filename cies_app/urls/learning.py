"""A course's model."""

from django.urls import path

from cies_app.urls.prefixes import COURSE
from cies_app.views import trained_models

urlpatterns = [
    path(COURSE + "model/", trained_models.course_model, name="model"),
    path(COURSE + "model/remove/", trained_models.remove_model, name="remove_model"),
]
