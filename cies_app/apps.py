from importlib import import_module

from django.apps import AppConfig

# Importing each registers its system checks or connects it to its signals.
LISTENERS = (
    "auth",
    "checks",
    "services.learning.forgetting",
    "services.learning.starting",
    "services.leftovers",
    "services.notices",
    "services.outbox",
    "services.quotas",
    "services.rates",
    "services.retention",
    "services.standing",
    "services.uploads",
)


class CiesConfig(AppConfig):
    name = "cies_app"
    verbose_name = "CIES"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        for module in LISTENERS:
            import_module(f"cies_app.{module}")
