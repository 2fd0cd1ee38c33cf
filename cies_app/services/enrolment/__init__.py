"""Courses and their people, where CIES keeps the roster."""
