"""Video, captions and tus are in cies_app.urls.tokens, since the pages' own views answer them."""

from django.urls import include, path

from cies_app.api import (
    allowances,
    appeals,
    assignments,
    batches,
    comments,
    course_model,
    courses,
    coursework,
    decisions,
    desk,
    feedback,
    history,
    people,
    queue,
    results,
    schema,
    submissions,
)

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
            ("courses/", courses.Courses, "courses"),
            (_COURSE, courses.OneCourse, "course"),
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
            (_COURSE + "coursework/", coursework.Coursework, "coursework"),
            (_COURSE + "appeals/", appeals.CourseAppeals, "course_appeals"),
            (_COURSE + "overview/", results.CourseOverview, "course_overview"),
            (_COURSE + "gradebook.<slug:kind>", results.CourseGradebook, "course_gradebook"),
            (_COURSE + "model/", course_model.CourseModel, "model"),
            (_ASSIGNMENT, assignments.OneAssignment, "assignment"),
            (_ASSIGNMENT + "preview/", assignments.Preview, "preview"),
            (_ASSIGNMENT + "task/", coursework.OneTask, "task"),
            (_ASSIGNMENT + "extensions/", allowances.Extensions, "extensions"),
            (_ASSIGNMENT + "extensions/<int:extension_id>/", allowances.OneExtension, "extension"),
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
            (_SUBMISSION + "presence/", desk.Presence, "presence"),
            (_SUBMISSION + "try-again/", desk.TryAgain, "try_again"),
            (_SUBMISSION + "decisions/", decisions.Decisions, "decisions"),
            (_SUBMISSION + "marks/", decisions.Marks, "marks"),
            (_SUBMISSION + "release/", decisions.Release, "release"),
            (_SUBMISSION + "history/", history.History, "history"),
            (_SUBMISSION + "comments/", comments.Comments, "comments"),
            (_SUBMISSION + "comments/<uuid:comment_key>/", comments.OneComment, "comment"),
            (_SUBMISSION + "feedback/", feedback.OneFeedback, "feedback"),
            (_SUBMISSION + "advice/", feedback.OneAdvice, "advice"),
            (_SUBMISSION + "appeals/", appeals.Appeals, "appeals"),
            (_SUBMISSION + "appeals/<int:appeal_id>/answer/", appeals.Answer, "answer"),
        ]
    ),
    path("teaching/", include("cies_app.api.teaching.urls")),
]
