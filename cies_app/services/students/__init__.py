"""What a student sees of their own work."""
