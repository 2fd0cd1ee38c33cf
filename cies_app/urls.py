from django.urls import include, path

from cies_app.views import (
    assignments,
    courses,
    extensions,
    hand_in,
    imports,
    media,
    people,
    review,
    submissions,
    trained_models,
    tus,
)

app_name = "cies"

_COURSE = "courses/<uuid:course_id>/"
_ASSIGNMENT = "assignments/<uuid:assignment_id>/"
_SUBMISSION = "submissions/<uuid:submission_id>/"

urlpatterns = [
    path("", courses.home, name="home"),
    path("courses/new/", courses.new_course, name="new_course"),
    path(_COURSE, courses.course, name="course"),
    path(_COURSE + "people/", people.roster, name="people"),
    path(_COURSE + "people/change/", people.change_member, name="change_member"),
    path(_COURSE + "model/", trained_models.course_model, name="model"),
    path(_COURSE + "model/remove/", trained_models.remove_model, name="remove_model"),
    path(_COURSE + "assignments/new/", assignments.new_assignment, name="new_assignment"),
    path(_ASSIGNMENT, assignments.assignment, name="assignment"),
    path(_ASSIGNMENT + "edit/", assignments.edit_assignment, name="edit_assignment"),
    path(_ASSIGNMENT + "extensions/", extensions.extensions, name="extensions"),
    path(_ASSIGNMENT + "hand-in-for/", hand_in.hand_in_for, name="hand_in_for"),
    path(_ASSIGNMENT + "uploads/", tus.new_upload, name="new_upload"),
    path("uploads/<uuid:upload_id>/", tus.upload, name="upload"),
    path(_ASSIGNMENT + "import/", imports.bring_in, name="import"),
    path(_ASSIGNMENT + "import/piece/", imports.piece, name="import_piece"),
    path(_ASSIGNMENT + "import/choose/", imports.choose, name="import_choose"),
    path(_ASSIGNMENT + "import/step/", imports.step, name="import_step"),
    path(_ASSIGNMENT + "import/finish/", imports.finish, name="import_finish"),
    path(_SUBMISSION, submissions.submission, name="submission"),
    path(_SUBMISSION + "status/", submissions.status, name="status"),
    path(_SUBMISSION + "video/", media.video, name="video"),
    path(_SUBMISSION + "poster/", media.poster, name="poster"),
    path(_SUBMISSION + "captions/", media.captions, name="captions"),
    path(_SUBMISSION + "release/", review.release, name="release"),
    path(_SUBMISSION + "try-again/", review.try_again, name="try_again"),
    path("teaching/", include("cies_app.views.teaching.urls")),
    path("api/v1/", include("cies_app.api.urls")),
    path("welcome/<slug:token>/", people.invitation, name="invitation"),
]
