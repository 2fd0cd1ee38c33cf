"""The regression methods that compete on a unit's ratings."""
