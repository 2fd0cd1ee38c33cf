"""From stored features to measures, checks and a proposed verdict."""
