"""What a talk says and shows: its points, its topic and its slides."""
