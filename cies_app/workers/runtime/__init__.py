"""What every job runs on: its lease, its files and the engine's process."""
