from importlib import import_module

from django.apps import AppConfig


class StandaloneConfig(AppConfig):
    name = "cies_app.standalone"
    label = "cies_standalone"

    def ready(self) -> None:
        import_module("cies_app.standalone.scrubbing")
