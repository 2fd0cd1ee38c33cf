"""Courses, their people and their assignments."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, COURSE
from cies_app.views import assignments, courses, extensions, people

urlpatterns = [
    path("", courses.home, name="home"),
    path("courses/new/", courses.new_course, name="new_course"),
    path(COURSE, courses.course, name="course"),
    path(COURSE + "people/", people.roster, name="people"),
    path(COURSE + "people/change/", people.change_member, name="change_member"),
    path(COURSE + "assignments/new/", assignments.new_assignment, name="new_assignment"),
    path(ASSIGNMENT, assignments.assignment, name="assignment"),
    path(ASSIGNMENT + "edit/", assignments.edit_assignment, name="edit_assignment"),
    path(ASSIGNMENT + "extensions/", extensions.extensions, name="extensions"),
    path("welcome/<slug:token>/", people.invitation, name="invitation"),
]
