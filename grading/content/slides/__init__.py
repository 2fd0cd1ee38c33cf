"""The slides of a talk: finding them, reading them, and what they tell about the speech."""
