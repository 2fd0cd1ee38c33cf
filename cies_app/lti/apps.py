from importlib import import_module

from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "cies_app.lti"
    label = "cies_lti"
    verbose_name = "CIES LTI"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        # Importing each registers its system checks or connects it to its signals.
        for module in ("checks", "services.maxima", "services.members", "services.passback"):
            import_module(f"{self.name}.{module}")
