"""Running a unit and the site: quotas, retention, students' data and the workers' state."""
