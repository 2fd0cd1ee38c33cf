"""Programs that make what the repository ships. Each runs as `python -m scripts.NAME`."""
