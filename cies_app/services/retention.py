"""Work is deleted when its unit's retention period ends."""
