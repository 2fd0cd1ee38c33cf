"""Importing a class's videos."""
