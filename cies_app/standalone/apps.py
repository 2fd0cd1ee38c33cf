from django.apps import AppConfig


class StandaloneConfig(AppConfig):
    name = "cies_app.standalone"
    label = "cies_standalone"
