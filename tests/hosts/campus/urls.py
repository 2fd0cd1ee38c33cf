from django.contrib.auth.views import LoginView
from django.urls import include, path

urlpatterns = [
    path("enter/", LoginView.as_view(template_name="campus/enter.html")),
    path("learn/videos/", include("cies_app.urls")),
]
