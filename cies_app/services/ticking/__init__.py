"""A teacher confirms or corrects each point, and the rest of the class learns from it."""
