"""The ready-made site behind `cies` and manage.py. A host that embeds the app needs none of it."""
