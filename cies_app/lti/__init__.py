"""LTI 1.3: CIES as a tool of Moodle, Canvas and the like. An optional Django app.

The modules that need the `lti` extra import it, or are imported, when they are first used.
"""
