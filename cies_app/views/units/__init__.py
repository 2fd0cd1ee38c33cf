"""Running a teaching unit and the site."""
