"""What the supervisor starts: `python -m cies_app.workers NAME QUEUE`."""

import os
import sys

import django

django.setup()

from cies_app.workers.process import work  # noqa: E402

work(*sys.argv[1:])
# An analysis may still be inside native code, where an orderly exit would hang or crash.
os._exit(0)
