"""A recording with its captions, transcript and timeline."""
