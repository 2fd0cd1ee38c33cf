"""Students by assignments, with weights and a course total, as a page and as files."""
