"""Bringing in a class's videos."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT
from cies_app.views.imports import import_files, imports

urlpatterns = [
    path(ASSIGNMENT + "import/", imports.bring_in, name="import"),
    path(ASSIGNMENT + "import/uploads/", import_files.new_file, name="import_upload"),
    path("imports/uploads/<int:staged_id>/", import_files.staged_file, name="staged_file"),
    path(ASSIGNMENT + "import/choose/", imports.choose, name="import_choose"),
    path(ASSIGNMENT + "import/step/", imports.step, name="import_step"),
    path(ASSIGNMENT + "import/finish/", imports.finish, name="import_finish"),
]
