"""How a unit evaluates its teaching: rounds, ratings and reports."""
