"""What a teacher sets: assignments, criteria, deadlines and accommodations."""
