"""Bringing in a class's videos."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT
from cies_app.views import imports

urlpatterns = [
    path(ASSIGNMENT + "import/", imports.bring_in, name="import"),
    path(ASSIGNMENT + "import/piece/", imports.piece, name="import_piece"),
    path(ASSIGNMENT + "import/choose/", imports.choose, name="import_choose"),
    path(ASSIGNMENT + "import/step/", imports.step, name="import_step"),
    path(ASSIGNMENT + "import/finish/", imports.finish, name="import_finish"),
]
