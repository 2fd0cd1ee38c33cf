"""A host on PostgreSQL and its own Redis broker, which shows CIES inside its own pages."""
