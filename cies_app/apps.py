from importlib import import_module

from django.apps import AppConfig

# Importing each registers its system checks or connects it to its signals.
LISTENERS = (
    "auth",
    "checks",
    "services.administration.erasure",
    "services.administration.quotas",
    "services.administration.retention",
    "services.enrolment.account_requests",
    "services.learning.forgetting",
    "services.learning.starting",
    "services.mail.notices",
    "services.mail.outbox",
    "services.queues.rebuild",
    "services.queues.standing",
    "services.rates",
    "services.recordings.leftovers",
    "services.recordings.uploads",
    "services.sent_forms",
)


class CiesConfig(AppConfig):
    name = "cies_app"
    verbose_name = "CIES"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        for module in LISTENERS:
            import_module(f"cies_app.{module}")
