"""Who people are on this site, and how they get in."""
