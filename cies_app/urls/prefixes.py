"""How an address names a row."""

UNIT = "units/<slug:unit_slug>/"
COURSE = "courses/<uuid:course_id>/"
ASSIGNMENT = "assignments/<uuid:assignment_id>/"
SUBMISSION = "submissions/<uuid:submission_id>/"
