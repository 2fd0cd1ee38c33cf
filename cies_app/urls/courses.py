"""Courses, their people and their assignments."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, COURSE
from cies_app.views.accounts import links
from cies_app.views.courses import (
    accommodations,
    assignments,
    course_settings,
    courses,
    extensions,
    gradebook,
    people,
)
from cies_app.views.queue import batches, overview, queue

urlpatterns = [
    path("", courses.home, name="home"),
    path("courses/new/", courses.new_course, name="new_course"),
    path(COURSE, courses.course, name="course"),
    path(COURSE + "settings/", course_settings.settings, name="course_settings"),
    path(COURSE + "people/", people.roster, name="people"),
    path(COURSE + "people/file/", people.roster_file, name="roster_file"),
    path(COURSE + "people/<str:person_key>/edit/", people.student, name="student"),
    path(COURSE + "people/<str:person_key>/remove/", people.remove, name="remove_person"),
    path(COURSE + "accommodations/", accommodations.accommodations, name="accommodations"),
    path(COURSE + "overview/", overview.overview, name="overview"),
    path(COURSE + "grades/", gradebook.grades, name="grades"),
    path(COURSE + "grades/file/", gradebook.grades_file, name="grades_file"),
    path(COURSE + "grades/of/<str:person_key>/", gradebook.student_grades, name="student_grades"),
    path(COURSE + "gradebook/", overview.gradebook, name="gradebook"),
    path(COURSE + "assignments/new/", assignments.new_assignment, name="new_assignment"),
    path(ASSIGNMENT, assignments.assignment, name="assignment"),
    path(ASSIGNMENT + "edit/", assignments.edit_assignment, name="edit_assignment"),
    path(ASSIGNMENT + "extensions/", extensions.extensions, name="extensions"),
    path(ASSIGNMENT + "copy/", assignments.copy_assignment, name="copy_assignment"),
    path(ASSIGNMENT + "remove/", assignments.remove_assignment, name="remove_assignment"),
    path(ASSIGNMENT + "missing/", queue.not_handed_in, name="missing"),
    path(ASSIGNMENT + "bulk/", batches.in_bulk, name="bulk"),
    path(ASSIGNMENT + "markers/", batches.assign_markers, name="assign_markers"),
    path(ASSIGNMENT + "gradebook/", overview.assignment_gradebook, name="assignment_gradebook"),
    path("welcome/<slug:token>/", links.invitation, name="invitation"),
]
