"""The ready-made site's own settings, on a data folder that lasts for one test run."""

import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

_data = TemporaryDirectory(prefix="cies-tests-")
# Nothing of a developer's own site, such as its database or bucket, reaches the tests.
_others = {name: value for name, value in os.environ.items() if not name.startswith("CIES_")}
with patch.dict(os.environ, _others, clear=True, CIES_DATA=_data.name):
    from cies_app.standalone.settings import *  # noqa: F403
    from cies_app.standalone.settings import DATABASES

# On disk rather than in memory, so that threads meet the locks that they meet in real use.
DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
