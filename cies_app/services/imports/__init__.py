"""A teacher brings in a class's videos: sends them, checks the matches, and goes on."""
