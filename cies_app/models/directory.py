"""Accounts that come from a directory, and limits on signing in."""
