#!/usr/bin/env python
"""Django's commands for the site that `cies serve` runs, under the example school's theme."""

import os
from pathlib import Path

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cies_app.standalone.settings")
    os.environ.setdefault("CIES_THEME", str(Path(__file__).parent))
    execute_from_command_line()
