"""Video, captions and tus are in cies_app.urls.tokens, since the pages' own views answer them."""

from django.urls import include, path

from cies_app.api import schema
from cies_app.api.courses import (
    accounts,
    allowances,
    assignments,
    course_model,
    courses,
    coursework,
    gradebook,
    people,
)
from cies_app.api.desk import decisions, desk, draft, history, points, scored_comments
from cies_app.api.queue import batches, queue, results
from cies_app.api.submissions import appeals, comments, feedback, hand_in_changes, submissions

_UNIT = "units/<slug:unit_slug>/"
_COURSE = "courses/<uuid:course_id>/"
_ASSIGNMENT = "assignments/<uuid:assignment_id>/"
_SUBMISSION = "submissions/<uuid:submission_id>/"

urlpatterns = [
    *(
        path(route, endpoint.as_view(), name=f"api_{name}")
        for route, endpoint, name in [
            (schema.FILE.name, schema.Schema, "schema"),
            ("me/", courses.Me, "me"),
            ("presets/", assignments.Presets, "presets"),
            ("comment-bank/", comments.Bank, "bank"),
            ("comment-bank/<int:saved_id>/", comments.OneInBank, "saved_comment"),
            (_UNIT + "account-requests/", accounts.UnitRequests, "unit_requests"),
            (_UNIT + "account-requests/approve/", accounts.Approve, "approve_requests"),
            (_UNIT + "account-requests/decline/", accounts.Decline, "decline_requests"),
            (_UNIT + "invitations/", accounts.Links, "links"),
            (_UNIT + "invitations/<str:person_key>/", accounts.NewLink, "new_link"),
            ("courses/", courses.Courses, "courses"),
            (_COURSE, courses.OneCourse, "course"),
            (_COURSE + "hand-over/", courses.HandOver, "hand_over"),
            (_COURSE + "account-requests/", accounts.CourseRequests, "course_requests"),
            (_COURSE + "account-requests/cancel/", accounts.Cancel, "cancel_requests"),
            (_COURSE + "students/", people.Students, "students"),
            (_COURSE + "markers/", people.Markers, "markers"),
            (_COURSE + "roster-preview/", people.Preview, "roster_preview"),
            (_COURSE + "people/", people.People, "people"),
            (_COURSE + "people/<str:person_key>/", people.OneMember, "member"),
            (_COURSE + "people/<str:person_key>/invitation/", people.Invitation, "invitation"),
            (_COURSE + "accommodations/", allowances.Accommodations, "accommodations"),
            (
                _COURSE + "accommodations/<int:accommodation_id>/",
                allowances.OneAccommodation,
                "accommodation",
            ),
            (_COURSE + "assignments/", assignments.Assignments, "assignments"),
            (_COURSE + "proposed-points/", points.Proposals, "proposed_points"),
            (_COURSE + "coursework/", coursework.Coursework, "coursework"),
            (_COURSE + "appeals/", appeals.CourseAppeals, "course_appeals"),
            (_COURSE + "overview/", results.CourseOverview, "course_overview"),
            (_COURSE + "gradebook.<slug:kind>", results.CourseGradebook, "course_gradebook"),
            (_COURSE + "grades/", gradebook.Grades, "grades"),
            (_COURSE + "grades.<slug:kind>", gradebook.GradesFile, "grades_file"),
            (_COURSE + "grades/moodle.csv", gradebook.MoodleFile, "moodle_file"),
            (_COURSE + "grades/canvas.csv", gradebook.CanvasFile, "canvas_file"),
            (_COURSE + "model/", course_model.CourseModel, "model"),
            (_ASSIGNMENT, assignments.OneAssignment, "assignment"),
            (_ASSIGNMENT + "preview/", assignments.Preview, "preview"),
            (_ASSIGNMENT + "task/", coursework.OneTask, "task"),
            (_ASSIGNMENT + "extensions/", allowances.Extensions, "extensions"),
            (_ASSIGNMENT + "extensions/<int:extension_id>/", allowances.OneExtension, "extension"),
            (_ASSIGNMENT + "scored-comments/", scored_comments.ScoredComments, "scored_comments"),
            (
                _ASSIGNMENT + "scored-comments/<int:scored_id>/",
                scored_comments.OneScoredComment,
                "scored_comment",
            ),
            (_ASSIGNMENT + "weight/", gradebook.Weight, "weight"),
            (_ASSIGNMENT + "excusals/<str:person_key>/", gradebook.Excusal, "excusal"),
            (_ASSIGNMENT + "hand-ins/", submissions.HandIns, "hand_ins"),
            (_ASSIGNMENT + "practice-runs/", submissions.PracticeRuns, "practice_runs"),
            (_ASSIGNMENT + "queue/", queue.Queue, "queue"),
            (_ASSIGNMENT + "missing/", queue.Missing, "missing"),
            (_ASSIGNMENT + "bulk/summary/", batches.Summarise, "bulk_summary"),
            (_ASSIGNMENT + "bulk/confirm/", batches.Confirm, "bulk_confirm"),
            (_ASSIGNMENT + "bulk/release/", batches.Release, "bulk_release"),
            (_ASSIGNMENT + "bulk/assign/", batches.Assign, "bulk_assign"),
            (_ASSIGNMENT + "bulk/share/", batches.Share, "bulk_share"),
            (_ASSIGNMENT + "overview/", results.OneOverview, "overview"),
            (_ASSIGNMENT + "gradebook.<slug:kind>", results.AssignmentGradebook, "gradebook"),
            (_SUBMISSION, submissions.OneSubmission, "submission"),
            (_SUBMISSION + "attempts/", submissions.Attempts, "attempts"),
            (_SUBMISSION + "desk/", desk.OneDesk, "desk"),
            (_SUBMISSION + "draft/", draft.OneDraft, "draft"),
            (_SUBMISSION + "points/", points.Points, "points"),
            (_SUBMISSION + "points/<slug:point_key>/tick/", points.OneTick, "tick"),
            (_SUBMISSION + "presence/", desk.Presence, "presence"),
            (_SUBMISSION + "try-again/", desk.TryAgain, "try_again"),
            (_SUBMISSION + "decisions/", decisions.Decisions, "decisions"),
            (_SUBMISSION + "marks/", decisions.Marks, "marks"),
            (_SUBMISSION + "release/", decisions.Release, "release"),
            (_SUBMISSION + "withdrawal/", hand_in_changes.Withdrawal, "withdrawal"),
            (_SUBMISSION + "move/", hand_in_changes.Move, "move"),
            (_SUBMISSION + "chosen/", hand_in_changes.Chosen, "chosen"),
            (_SUBMISSION + "request/", hand_in_changes.RecordingRequest, "recording_request"),
            (_SUBMISSION + "history/", history.History, "history"),
            (_SUBMISSION + "comments/", comments.Comments, "comments"),
            (_SUBMISSION + "comments/<uuid:comment_key>/", comments.OneComment, "comment"),
            (_SUBMISSION + "spoken-comments/", comments.SpokenComments, "spoken_comments"),
            (_SUBMISSION + "feedback/", feedback.OneFeedback, "feedback"),
            (_SUBMISSION + "advice/", feedback.OneAdvice, "advice"),
            (_SUBMISSION + "appeals/", appeals.Appeals, "appeals"),
            (_SUBMISSION + "appeals/<int:appeal_id>/answer/", appeals.Answer, "answer"),
        ]
    ),
    path("teaching/", include("cies_app.api.teaching.urls")),
]
