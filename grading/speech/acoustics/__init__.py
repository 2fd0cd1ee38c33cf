"""What can be measured of a voice without its words."""
