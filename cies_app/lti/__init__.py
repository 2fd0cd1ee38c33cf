"""LTI 1.3: CIES as a tool of Moodle, Canvas and the like. An optional Django app.

Only `client` and `tokens` need the `lti` extra, and they import it when it is first used.
"""
