"""The page on which a teacher imports last term's videos and grades, and deletes them again."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.files import File
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from cies_app.i18n.punctuation import run_on
from cies_app.services.past_videos import past_import, past_videos
from cies_app.services.shared.sheets import left_out_notes
from cies_app.views.common.pages import page
from cies_app.views.common.sheet_uploads import take_sheet
from cies_app.views.imports.import_files import page_of, sending_context, stage_files, taught

VIDEOS_ON_A_PAGE = 50


@csrf_exempt
@page("GET", "POST")
def show(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    if request.method == "POST":
        return stage_files(request, assignment, past=True)
    overview = past_import.overview(request.user, assignment)
    videos = past_videos.past_videos_of(request.user, assignment)
    context = {
        **sending_context(assignment, past=True),
        "overview": overview,
        "has_files": bool(overview and overview.has_files),
        "version": assignment.current_criteria(),
        "page": Paginator(videos, VIDEOS_ON_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "cies/learning/past_videos.html", context)


@csrf_exempt
@page("POST")
def give_sheet(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)

    def use(sheet: "File[Any]") -> str:
        count, left_out = past_import.give_sheet(request.user, assignment, sheet)
        note = ngettext("The sheet has %(count)d grade.", "The sheet has %(count)d grades.", count)
        return run_on([note % {"count": count}, *left_out_notes(left_out)])

    return take_sheet(request, use, page_of(assignment, past=True))


@page("POST")
def go_on(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    if "correct" in request.POST:
        count = past_import.correct(request.user, assignment)
        note = ngettext("%(count)d video was corrected.", "%(count)d videos were corrected.", count)
        messages.success(request, note % {"count": count})
    else:
        past_import.go_on(request.user, assignment)
    return redirect("cies:past_videos", assignment_id)


@page("POST")
def delete(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    whose = None if "all" in request.POST else request.POST.get("student", "")
    count = past_videos.delete_past_videos(request.user, assignment, whose)
    note = ngettext("%(count)d video was deleted.", "%(count)d videos were deleted.", count)
    messages.success(request, note % {"count": count})
    return redirect("cies:past_videos", assignment_id)
