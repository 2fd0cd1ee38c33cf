"""Signing in: limits on guessing, a directory and Kerberos."""

from cies_app.services import rates  # noqa: F401 (connects its housekeeping)
