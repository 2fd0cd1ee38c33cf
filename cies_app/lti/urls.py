from django.urls import path

from cies_app.lti import views
from cies_app.lti.administration import views as administration
from cies_app.urls.prefixes import COURSE, UNIT

urlpatterns = [
    path("keys/", views.keys, name="lti_keys"),
    path("login/", views.login, name="lti_login"),
    path("launch/", views.launch, name="lti_launch"),
    path("enter/", views.enter, name="lti_enter"),
    path("choose/", views.choose, name="lti_choose"),
    path(COURSE, views.course, name="lti_course"),
    path(UNIT, administration.unit_page, name="lti_unit"),
    path("register/<str:token>/", administration.register, name="lti_register"),
]
