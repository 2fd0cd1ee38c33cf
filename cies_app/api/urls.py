from django.urls import include, path

urlpatterns = [path("teaching/", include("cies_app.api.teaching.urls"))]
