"""Training the judge and measuring one. Only training needs torch."""
