"""Assessments and messages in the form in which a site keeps them."""
