"""Adding people to units and courses, where CIES keeps the roster."""
