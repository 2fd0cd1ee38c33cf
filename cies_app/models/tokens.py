"""The tokens with which programs call REST."""
