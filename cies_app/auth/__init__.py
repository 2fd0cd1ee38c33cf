"""Signing in through a directory and by Kerberos."""
