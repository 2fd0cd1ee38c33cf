from django.apps import AppConfig


class CiesConfig(AppConfig):
    name = "cies_app"
    verbose_name = "CIES"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from cies_app import checks  # noqa: F401
