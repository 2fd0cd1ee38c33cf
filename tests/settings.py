"""The ready-made site's own settings, on a data folder that lasts for one test run."""

import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

_data = TemporaryDirectory(prefix="cies-tests-")
with patch.dict(os.environ, CIES_DATA=_data.name, CIES_URL="", CIES_THEME=""):
    from cies_app.standalone.settings import *  # noqa: F403
    from cies_app.standalone.settings import DATABASES

# On disk rather than in memory, so that threads meet the locks that they meet in real use.
DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
