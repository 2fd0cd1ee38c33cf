from importlib import import_module

from django.apps import AppConfig

# Importing each registers its system checks or connects it to its signals.
LISTENERS = (
    "cies_app.auth",
    "cies_app.checks",
    "cies_app.services.administration.erasure",
    "cies_app.services.quotas",
    "cies_app.services.administration.retention",
    "cies_app.services.directory.erased",
    "cies_app.services.people.account_requests",
    "cies_app.services.course_model.on_deletion",
    "cies_app.services.course_model.auto_training",
    "cies_app.services.mail.notices",
    "cies_app.services.mail.outbox",
    "cies_app.services.queue_entries.rebuild",
    "cies_app.services.queue_entries.attempt_rules",
    "cies_app.services.shared.rate_limits",
    "cies_app.services.recordings.pending_deletions",
    "cies_app.services.uploads",
    "cies_app.services.shared.sent_forms",
)


class CiesConfig(AppConfig):
    name = "cies_app"
    verbose_name = "CIES"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        for module in LISTENERS:
            import_module(module)
