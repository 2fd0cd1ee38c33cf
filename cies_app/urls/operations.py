"""Running the installation."""

from django.urls import path

from cies_app.views.units import operations

urlpatterns = [
    path("operations/", operations.operations, name="operations"),
    path("operations/retry/", operations.retry_job, name="retry_job"),
    path("metrics", operations.metrics, name="metrics"),
    path("readyz", operations.ready, name="ready"),
]
