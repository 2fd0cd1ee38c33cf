from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.shortcuts import get_object_or_404, render
from django.urls import include, path

from tests.hosts.academy.models import Seminar


@login_required
def seminar(request, number):
    return render(
        request, "academy/seminar.html", {"seminar": get_object_or_404(Seminar, pk=number)}
    )


urlpatterns = [
    path("accounts/login/", LoginView.as_view(template_name="academy/login.html")),
    path("seminars/<int:number>/", seminar),
    path("", include("cies_app.urls")),
]
