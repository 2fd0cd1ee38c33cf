"""A course's model, and what it learns from."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, COURSE, UNIT
from cies_app.views.course_model import past_videos, trained_models
from cies_app.views.imports import import_files, imports

PAST = ASSIGNMENT + "past/"

urlpatterns = [
    path(COURSE + "model/", trained_models.course_model, name="model"),
    path(COURSE + "model/remove/", trained_models.remove_model, name="remove_model"),
    path(COURSE + "model/use/", trained_models.use_version, name="use_version"),
    path(COURSE + "model/resume/", trained_models.resume, name="resume_takeovers"),
    path(COURSE + "model/share/", trained_models.share, name="share_model"),
    path(COURSE + "model/unshare/", trained_models.stop_sharing, name="stop_sharing"),
    path(COURSE + "model/groups/", trained_models.supply_groups, name="supply_groups"),
    path(COURSE + "model/groups/remove/", trained_models.remove_groups, name="remove_groups"),
    path(UNIT + "models/", trained_models.unit_models, name="unit_models"),
    path(PAST, past_videos.show, name="past_videos"),
    path(PAST + "sheet/", past_videos.give_sheet, name="past_sheet"),
    path(PAST + "uploads/", import_files.new_file, {"past": True}, name="past_upload"),
    path(PAST + "go-on/", past_videos.go_on, name="past_go_on"),
    path(PAST + "step/", imports.step, {"past": True}, name="past_step"),
    path(PAST + "finish/", imports.finish, {"past": True}, name="past_finish"),
    path(PAST + "delete/", past_videos.delete, name="delete_past_videos"),
]
