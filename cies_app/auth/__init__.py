"""Signing in: limits on guessing, a directory and Kerberos."""

# Importing each registers its system checks or connects it to its signals.
from cies_app.auth import checks, rechecks  # noqa: F401
