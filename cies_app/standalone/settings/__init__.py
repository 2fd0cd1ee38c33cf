"""Settings of the ready-made site. docs/reference/settings.md lists its environment variables."""

from cies_app.standalone.settings.site import *  # noqa: F403

# isort: split
from cies_app.standalone.settings.sign_in import *  # noqa: F403
