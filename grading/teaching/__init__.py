"""The teaching-effect model: from ratings of single indicators to an overall score and a grade."""
