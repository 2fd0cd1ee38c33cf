"""Settings of the ready-made site. docs/running.md lists the environment variables."""

from cies_app.standalone.settings.site import *  # noqa: F403

# isort: split
from cies_app.standalone.settings.sign_in import *  # noqa: F403
