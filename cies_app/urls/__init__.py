from django.urls import include, path

from cies_app.urls import (
    courses,
    desk,
    imports,
    learning,
    operations,
    sign_in,
    students,
    tokens,
    units,
)

app_name = "cies"

urlpatterns = [
    *courses.urlpatterns,
    *students.urlpatterns,
    *desk.urlpatterns,
    *imports.urlpatterns,
    *learning.urlpatterns,
    *tokens.urlpatterns,
    *units.urlpatterns,
    *operations.urlpatterns,
    *sign_in.urlpatterns,
    path("teaching/", include("cies_app.urls.teaching")),
    path("api/v1/", include("cies_app.api.urls")),
]
