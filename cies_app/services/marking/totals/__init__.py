"""What a total in points rests on besides the marks, and keeping totals in step with it."""
