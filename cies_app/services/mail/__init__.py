"""Notices by email, from who is told to the sending."""
