"""The ready-made site's database backend."""
