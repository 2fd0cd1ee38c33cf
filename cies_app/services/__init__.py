"""What people and workers do. Each rule, permissions included, is written here once."""
