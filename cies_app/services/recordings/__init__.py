"""A recording's file, from its first byte to its deletion."""
